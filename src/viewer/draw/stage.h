// What the picture remembers from frame to frame: the camera, the colour scales and the trails.
#ifndef VIEWER_DRAW_STAGE_H
#define VIEWER_DRAW_STAGE_H

#include "viewer/draw/trails.h"

typedef struct {
    Camera camera;
    Palette palette;
    Trails trails[2];
    double exaggeration;
    unsigned run_number;
} Stage;

// Takes in the frame, `seconds` of playback after the last. Returns whether the picture will go on
// changing by itself.
bool stage_update(Stage *stage, const Frame *frame, const View *view, const double *followed,
                  double seconds);
// The part of `box` that shows the main run (0) or the twin (1).
Box stage_side(const Frame *frame, Box box, int side);

#endif
