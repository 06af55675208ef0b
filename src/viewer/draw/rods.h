// A bond as it is seen: a rod from the surface of one grain to that of the other.
#ifndef VIEWER_DRAW_RODS_H
#define VIEWER_DRAW_RODS_H

#include "viewer/draw/camera.h"

typedef struct {
    float sphere[4];     // its middle and radius in the cloud, laid out as a grain's
    Point middle, reach; // on screen; the reach is from the middle to an end
    float radius;
    float extent; // of a circle round it all
} Rod;

// False if it is off screen or cut away.
bool rod_find(const Lens *lens, const Cloud *cloud, const Bond *bond, Rod *rod);

#endif
