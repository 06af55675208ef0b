// What is written over the grains, in the window and in pictures: readings, scale bar and legend.
#ifndef VIEWER_DRAW_OVERLAY_H
#define VIEWER_DRAW_OVERLAY_H

#include "viewer/draw/stage.h"

#define OVERLAY_MARGIN 14.0f
#define OVERLAY_ROW 17.0f
#define OVERLAY_WIDTH 196.0f
#define OVERLAY_FOOT 58.0f // the strip along the bottom that it may use

// `frames_per_second` is NULL in a picture, which leaves out what only a window has.
void overlay_draw(Canvas *canvas, const Frame *frame, const View *view, const Stage *stage, Box box,
                  const double *frames_per_second);
// Takes a row off the top of `box` for a name and its value, if there is room.
void overlay_row(Canvas *canvas, Box *box, const char *name, Label value);

#endif
