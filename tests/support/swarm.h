// Seeded sets of point masses, and a plain all-pairs sum to hold the gravity solvers against.
#ifndef SUPPORT_SWARM_H
#define SUPPORT_SWARM_H

#include <stdbool.h>
#include <stdint.h>

#include "gravity/masses.h"

typedef enum {
    SWARM_LATTICE,   // a close-packed ball of unit spacing
    SWARM_PILE,      // the same, shaken, with unequal masses
    SWARM_CLOUD,     // uniform in a box
    SWARM_CLUMPS,    // clumps of many sizes
    SWARM_RING,      // thin, in the x-y plane
    SWARM_TWO_PILES, // 1,000 radii apart
    SWARM_POWER_LAW, // a cloud whose masses span six decades
    SWARM_BOULDER,   // a pile on a grain of 1,000 times the radius, and an escaper at 1e7
    SWARM_ESCAPER,   // a pile, and one grain at 1e7
    SWARM_LINE,      // evenly spaced
    SWARM_SHELL,     // a hollow sphere, or a ring one grain wide
    SWARM_GRID,      // a square or a cube of rows and columns
    SWARM_SHEET,     // the same, four grains thick in 2D and one in 3D
    SWARM_SHAPES
} SwarmShape;

extern const char *const swarm_names[SWARM_SHAPES];

typedef struct {
    int dim;
    size_t count;
    double *position[3], *mass; // NaN past the end, which no solver may let in
    Attraction attraction;      // arrays of exactly `count` places
} Swarm;

// These abort without memory.
Swarm swarm_blank(int dim, size_t count);
Swarm swarm_create(SwarmShape shape, int dim, size_t count, uint64_t seed);
void swarm_destroy(Swarm *swarm);

Masses swarm_masses(const Swarm *swarm);
// Sets the acceleration of grain i at G = 1, and returns the potential there.
double swarm_exact(const Swarm *swarm, size_t i, double acceleration[3]);

// Whether their attractions are identical.
bool swarm_same_bits(const Swarm *a, const Swarm *b);

typedef struct {
    double acceleration; // rms(error) / rms(acceleration)
    double potential;    // relative; 0 unless every grain was sampled
    double net_force;    // |sum of forces| / sum of |force|
} SwarmErrors;

// Of `attraction`, as computed with `G`, from about `samples` of the grains.
SwarmErrors swarm_errors(const Swarm *swarm, double G, size_t samples);

#endif
