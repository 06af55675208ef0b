// Fading lines behind a sample of the grains.
#ifndef VIEWER_DRAW_TRAILS_H
#define VIEWER_DRAW_TRAILS_H

#include "viewer/draw/camera.h"
#include "viewer/draw/canvas.h"

enum { TRAIL_GRAINS = 256, TRAIL_POINTS = 6144 };

// A ring of moments, each holding the place of every traced grain. Fewer grains get more moments.
typedef struct {
    double places[TRAIL_POINTS][3];
    size_t grains, stride, length, newest, moments;
    double time;
} Trails;

// Keeps about `span` of simulated time.
void trails_update(Trails *trails, const Cloud *cloud, double time, double span);
void trails_draw(Canvas *canvas, const Trails *trails, const Cloud *cloud, const Lens *lens);

#endif
