// What a plan holds, for fmm.c and for the benchmark that times its passes one by one.
#ifndef GRAVITY_PLAN_H
#define GRAVITY_PLAN_H

#include "gravity/accuracy.h"
#include "gravity/dominant.h"
#include "gravity/fmm.h"

struct Fmm {
    size_t count; // of the planned masses; 0 without a plan
    Tree tree;
    Dominant dominant;
    Accuracy accuracy;
    Block moments, locals;

    const SurveyPasses *survey;
    const WalkPasses *walk;
    const NearPasses *near;
    const FarPasses *far;
    const DominantKernels *heavy;
};

static inline Job plan_job(Fmm *fmm, const Masses *masses, Attraction *attraction)
{
    return (Job){.tree = &fmm->tree,
                 .masses = masses,
                 .order = fmm->far->order,
                 .criterion = fmm->accuracy.kept,
                 .closest = fmm->accuracy.closest,
                 .rough = fmm->accuracy.rough,
                 .moments = fmm->moments.bytes,
                 .locals = fmm->locals.bytes,
                 .attraction = attraction};
}

#endif
