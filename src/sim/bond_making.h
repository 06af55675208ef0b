// Makes a scene's bonds from its [bonds] sections.
#ifndef SIM_BOND_MAKING_H
#define SIM_BOND_MAKING_H

#include "sim/start.h"

// The grains must be anchored in their starting places.
Status make_bonds(Sim *sim, const Ingredients *ingredients, Error *error);

#endif
