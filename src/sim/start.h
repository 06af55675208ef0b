// Starting a run.
#ifndef SIM_START_H
#define SIM_START_H

#include "sim/populate.h"
#include "sim/sim.h"

// Takes a Sim that has only its scene. On failure it must be freed.
Status sim_start(Sim *sim, Group *groups, size_t count, Error *error);

#endif
