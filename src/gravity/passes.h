// The passes of the multipole method. Each works on one group of cells, and writes nothing that
// another group reads in the same pass.
#ifndef GRAVITY_PASSES_H
#define GRAVITY_PASSES_H

#include "gravity/floats.h"
#include "gravity/tree.h"

// When two cells may interact through their expansions.
typedef struct {
    double allowance; // for the estimated error, as a share of the field
    double angle;     // for (rA + rB) / distance
} Criterion;

typedef struct {
    Tree *tree;
    const Masses *masses;
    int order;
    Criterion criterion;
    double closest;          // pairs nearer than this share of their leaves' radii need doubles
    bool rough;              // near pairs may be right to 4e-4 only
    float *moments, *locals; // a row for each cell
    double field_unit;       // of acceleration, G included
    Attraction *attraction;
} Job;

// The cell's centre as seen from `origin`, then its radius, all times `scale`.
INLINE FloatQuad cell_from(const Cell *cell, const Cell *origin, double scale)
{
    typedef double Wide __attribute__((vector_size(4 * sizeof(double))));
    Wide place, start = {origin->centre[0], origin->centre[1], origin->centre[2], 0};
    memcpy(&place, cell, sizeof place);
    return __builtin_convertvector((place - start) * scale, FloatQuad);
}

typedef void Pass(const Job *job, Group *group);

typedef struct {
    // Upward: centres, radii and offsets. Sums the leaves' grains, and their radii's exponents.
    Pass *measure;
    // Downward: each cell's field and strictness.
    Pass *grade;
    // Notes where the cells are, and later fails if any has moved or swollen by more than a little.
    Pass *remember, *compare;
} SurveyPasses;

typedef struct {
    // Downward: makes the lists. Fails without memory.
    Pass *list;
    // Fails if a far pair breaks the criterion.
    Pass *review;
} WalkPasses;

typedef struct {
    // Fills the group's slots, and sums m m / r in sums[0].
    Pass *attract;
} NearPasses;

typedef struct {
    int dim, order;
    size_t moment_row, local_row; // in floats
    Pass *gather;                 // upward: moments
    Pass *translate;              // far lists to local expansions; sums[1] is m m / r
    Pass *spread;                 // downward: adds the slots, and writes accelerations
} FarPasses;

enum { FAR_ORDERS = 3 };

typedef struct {
    FarPasses orders[FAR_ORDERS];
} FarFamily;

ISA_DECLARE(SurveyPasses, fmm_survey);
ISA_DECLARE(WalkPasses, fmm_walk);
ISA_DECLARE(NearPasses, fmm_near);
ISA_DECLARE(FarFamily, fmm_far_2d);
ISA_DECLARE(FarFamily, fmm_far_3d);

#endif
