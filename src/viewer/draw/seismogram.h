// The plot of the ground's acceleration, with a cursor at the present time.
#ifndef VIEWER_DRAW_SEISMOGRAM_H
#define VIEWER_DRAW_SEISMOGRAM_H

#include "viewer/draw/canvas.h"
#include "viewer/run/frame.h"

void seismogram_draw(Canvas *canvas, const Status *status, Box box);

#endif
