// The sizes, masses and speeds from which the automatic values are chosen.
#ifndef SIM_CENSUS_H
#define SIM_CENSUS_H

#include "model/grains.h"

typedef struct {
    double mass;
    double extent;      // the radius of a uniform round cloud with the same spread of mass
    double pile_radius; // of all the grains packed together
    double speed_range; // no two grains differ more in velocity
    double least_mass, least_radius;
    double typical_mass, typical_radius; // geometric means
    double heft;                         // the most mass / radius^2.5 that two grains both have
    double compactness;                  // the largest mass / radius^3
} Census;

Census take_census(const Grains *grains);
double cloud_extent(const Grains *grains);

#endif
