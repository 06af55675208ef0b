// The longest step that the bonds allow. docs/bonds.md explains the rules.
#ifndef SIM_BOND_PACE_H
#define SIM_BOND_PACE_H

#include "sim/sim.h"

// Lowers the conditions' longest step and shortest bond, and says if nothing can touch.
// sim->order must be current.
Status pace_bonds(const Sim *sim, Conditions *conditions, Error *error);

#endif
