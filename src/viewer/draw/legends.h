// The cards that say what the colours and shapes in the picture mean.
#ifndef VIEWER_DRAW_LEGENDS_H
#define VIEWER_DRAW_LEGENDS_H

#include "viewer/draw/canvas.h"
#include "viewer/run/frame.h"

// From the bottom right of `box`, leftwards and then upwards, as many as fit.
void legends_draw(Canvas *canvas, const Frame *frame, const Palette *palette, Box box);

#endif
