// Exaggerated displacements: a grain that started at x0 is drawn at x0 + factor (x - x0).
#ifndef VIEWER_RUN_EXAGGERATION_H
#define VIEWER_RUN_EXAGGERATION_H

#include "viewer/run/cloud.h"

// These move a cloud's grains and chains by its own factor. False without memory.
bool exaggerate_grains(Cloud *cloud, rubble_sim *sim);
bool exaggerate_chains(Cloud *cloud, rubble_sim *sim);

// Takes a place of the grain in `row` to where it is drawn or, by the factor's inverse, back.
void exaggerate_place(rubble_sim *sim, size_t row, double factor, double place[3]);
// Moves the reading of the largest clump's centre to where that clump is drawn, if it is followed.
void exaggerate_largest(Readings *readings, rubble_sim *sim, const View *view);

#endif
