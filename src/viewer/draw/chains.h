// Force chains: a line for each contact that bears more than the mean load.
#ifndef VIEWER_DRAW_CHAINS_H
#define VIEWER_DRAW_CHAINS_H

#include "viewer/draw/camera.h"
#include "viewer/draw/canvas.h"

void chains_draw(Canvas *canvas, const Cloud *cloud, const Lens *lens);

#endif
