// What the picture remembers from frame to frame: the camera, the colour range and the trails.
#ifndef VIEWER_DRAW_STAGE_H
#define VIEWER_DRAW_STAGE_H

#include "viewer/draw/camera.h"
#include "viewer/draw/canvas.h"

enum { TRAIL_GRAINS = 256, TRAIL_POINTS = 6144 };

// A ring of moments, each holding the place of every traced grain. Fewer grains get more moments.
typedef struct {
    double places[TRAIL_POINTS][3];
    size_t grains, stride, length, newest, moments;
    double time;
} Trails;

typedef struct {
    Camera camera;
    Palette palette;
    float low, high;
    Trails trails[2];
    unsigned run_number;
} Stage;

// Takes in the frame, `seconds` of playback after the last. Returns whether the picture will go on
// changing by itself.
bool stage_update(Stage *stage, const Frame *frame, const View *view, const double *followed,
                  double seconds);
// The part of `box` that shows the main run (0) or the twin (1).
Box stage_side(const Frame *frame, Box box, int side);

// Keeps about `span` of simulated time.
void trails_update(Trails *trails, const Cloud *cloud, double time, double span);
void trails_draw(Canvas *canvas, const Trails *trails, const Cloud *cloud, const Lens *lens);
void walls_draw(Canvas *canvas, const Setting *setting, const Cloud *cloud, const Lens *lens);
void chains_draw(Canvas *canvas, const Cloud *cloud, const Lens *lens);

#endif
