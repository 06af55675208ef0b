// What the bonds need between steps.
#ifndef SIM_BOND_TENDING_H
#define SIM_BOND_TENDING_H

#include "sim/sim.h"

// Breaks those that the accepted step overloaded, and warns if rigid ones did not converge.
Status tend_bonds(Sim *sim, Error *error);

#endif
