// Walls: a hatched edge in 2D, and in 3D a grid that fades away from the action.
#ifndef VIEWER_DRAW_WALLS_H
#define VIEWER_DRAW_WALLS_H

#include "viewer/draw/camera.h"
#include "viewer/draw/canvas.h"

void walls_draw(Canvas *canvas, const Setting *setting, const Cloud *cloud, const Lens *lens);

#endif
