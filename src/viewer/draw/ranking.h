// The order in which the grains and bonds of a 3D cloud hide one another.
#ifndef VIEWER_DRAW_RANKING_H
#define VIEWER_DRAW_RANKING_H

#include "viewer/draw/camera.h"

typedef struct {
    uint32_t distance; // as bits that sort
    uint32_t index;    // of a grain or, past those, of a bond
} Ranked;

// Lists those in view, nearest first, and returns their number. `ranked` needs room for twice the
// cloud's grains and bonds.
size_t rank_by_distance(Ranked *ranked, const Cloud *cloud, const Lens *lens);

#endif
