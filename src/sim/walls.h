// A run's walls, uniform gravity and spin-up.
#ifndef SIM_WALLS_H
#define SIM_WALLS_H

#include "sim/sim.h"

// Reads the walls from the scene.
Status surroundings_build(Sim *sim, Error *error);
// Checks the starting grains against the walls, and notes the outset.
Status surroundings_start(Sim *sim, Error *error);
// Passes on what can change during a run.
void surroundings_update(Sim *sim);

Status check_in_plane(int dim, Vector vector, const char *key, Error *error);

typedef struct {
    size_t count;
    double deepest, share; // overlap: as a length, and the largest over the radius
    size_t grain, wall;    // of the latter
} WallContacts;

WallContacts wall_contacts(const Sim *sim);

#endif
