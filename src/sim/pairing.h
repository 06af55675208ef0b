// The scene's [potential] sections, and the groups that they pair.
#ifndef SIM_PAIRING_H
#define SIM_PAIRING_H

#include "sim/populate.h"
#include "sim/sim.h"

// Gives the grains their FIELD_GROUP, if the scene has potentials. They must not be sorted yet.
Status pairing_mark_groups(Sim *sim, const Group *groups, size_t count, Error *error);
// Reads the potentials from the scene.
Status pairing_build(Sim *sim, Error *error);
// What space.cutoff comes to.
double sim_cutoff(const Sim *sim, const Params *params);
// Notes the speed that the potentials can give, for the automatic stiffness, and warns of a pair
// that starts far up its potential's wall.
Status pairing_start(Sim *sim, Error *error);
// Adds the potentials, and the speed that they can give the lightest grains from the present state.
Status pace_potentials(Sim *sim, Conditions *conditions, Error *error);

#endif
