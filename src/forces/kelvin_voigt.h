// The nonlinear Kelvin-Voigt contact: a Hertz spring beside a linear dashpot.
#ifndef FORCES_KELVIN_VOIGT_H
#define FORCES_KELVIN_VOIGT_H

#include "base/lanes.h"

// Along the normal, with repulsion positive.
typedef struct {
    Lanes spring, total;
} NormalForce;

// Zero where grains do not overlap. The clamp keeps the dashpot from gluing grains that are
// parting.
INLINE NormalForce spring_and_dashpot(Lanes k, Lanes gamma, Lanes overlap, Lanes parting_speed)
{
    Lanes zero = {0};
    Lanes depth = lanes_max(overlap, zero);
    Lanes spring = k * depth * lanes_sqrt(depth);
    return (NormalForce){spring,
                         lanes_keep(depth > zero, lanes_max(zero, spring - gamma * parting_speed))};
}

INLINE NormalForce kelvin_voigt(double k, double gamma, Lanes overlap, Lanes parting_speed)
{
    return spring_and_dashpot(lanes_all(k), lanes_all(gamma), overlap, parting_speed);
}

// The energy in a Hertz spring is this times its force times its overlap.
#define HERTZ_ENERGY_FACTOR 0.4

#endif
