// A saved pile's overlaps bear its weight under the k that it settled with. A scene that throws
// piles at each other needs a stiffer k, under which those overlaps would blow them apart.
#ifndef SIM_SLACKEN_H
#define SIM_SLACKEN_H

#include "sim/group.h"
#include "sim/sim.h"

// Takes a run whose forces are evaluated. If its contacts hold too much energy it warns, and in a
// scene of several groups it shrinks the grains from files until they only touch.
Status slacken_saved_piles(Sim *sim, const Group *groups, size_t count, Error *error);

#endif
