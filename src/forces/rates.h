// Sums over the grains at a trial motion.
#ifndef FORCES_RATES_H
#define FORCES_RATES_H

// `loss` is the power that dashpots and friction take out, and `effort` what the hand, the spin-up
// and the ground put in.
typedef struct {
    double kinetic, elastic, loss, effort;
    double gripped; // the part of `elastic` that is in the springs of friction
    double lifted;  // the potential energy in uniform gravity and the pair potentials
    double jolt;    // the largest acceleration by contacts, over radius
} Rates;

#endif
