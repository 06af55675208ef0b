// Light on the scale of the body. The grains are summed into a coarse grid, which tells how buried
// each one is and how much rock lies between it and the sun.
#ifndef VIEWER_DRAW_LIGHT_H
#define VIEWER_DRAW_LIGHT_H

#include "viewer/draw/camera.h"

enum { LIGHT_CELLS = 56 };

// Towards the sun, along the lens's right, up and back.
extern const float SUN[3];

typedef struct {
    float fill; // the share of the cell that is rock
    float sun;  // the share of the sunlight that reaches it
} LightCell;

// Axis 0 points to the sun. In 2D the last axis has two cells, and the first of them is used.
typedef struct {
    float centre[3], axes[3][3]; // an axis has the length of one over a cell
    float cell;
    int side, dim;
    LightCell cells[LIGHT_CELLS * LIGHT_CELLS * LIGHT_CELLS];
} Light;

void light_cast(Light *light, const Cloud *cloud, const Lens *lens, int dim);
// The shares of the sun and of the sky that reach a grain.
void light_at(const Light *light, const float *grain, float *sun, float *sky);

#endif
