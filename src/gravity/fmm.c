#include "gravity/fmm.h"

#include <math.h>

#include "base/memory.h"
#include "gravity/dominant.h"
#include "gravity/passes.h"
#include "gravity/probe.h"

struct Fmm {
    size_t count;
    Isa isa;
    Dominant dominant;
    Tree tree;
    const FarPasses *far;
    Criterion limit; // beyond which the plan is stale
    double closest;
    Block moments, locals;
};

Fmm *fmm_create(void)
{
    return ALLOCATE(Fmm, 1);
}

void fmm_destroy(Fmm *fmm)
{
    if (!fmm)
        return;
    tree_release(&fmm->tree);
    free(fmm->moments.bytes);
    free(fmm->locals.bytes);
    free(fmm);
}

bool fmm_pays(size_t count, int dim, double tolerance)
{
    return tolerance >= FMM_FINEST_TOLERANCE && count >= (dim == 2 ? 300 : 600);
}

// ---- Running passes ----

typedef struct {
    const Job *job;
    Pass *pass;
    size_t first;
} Run;

static void run_group(void *context, size_t chunk, int worker)
{
    (void)worker;
    const Run *run = context;
    run->pass(run->job, &run->job->tree->groups[run->first + chunk]);
}

static void run_from(size_t first, Pass *pass, const Job *job, Pool *pool)
{
    parallel_for(pool, job->tree->group_count - first, run_group, &(Run){job, pass, first});
}

static void run_across(Pass *pass, const Job *job, Pool *pool)
{
    run_from(0, pass, job, pool);
}

static void run_upward(Pass *pass, const Job *job, Pool *pool)
{
    run_from(1, pass, job, pool);
    pass(job, job->tree->groups);
}

static void run_downward(Pass *pass, const Job *job, Pool *pool)
{
    pass(job, job->tree->groups);
    if (!job->tree->groups[0].failed)
        run_from(1, pass, job, pool);
}

static bool any_failed(Tree *tree)
{
    bool failed = false;
    for (size_t g = 0; g < tree->group_count; g++) {
        failed |= tree->groups[g].failed;
        tree->groups[g].failed = false;
    }
    return failed;
}

static double total(const Tree *tree, int which)
{
    double sum = 0;
    for (size_t g = 0; g < tree->group_count; g++)
        sum += tree->groups[g].sums[which];
    return sum;
}

// ---- The method ----

// The unit of length is a power of two near the radius of a typical leaf.
static void survey(Fmm *fmm, const Job *job, Pool *pool)
{
    Tree *tree = &fmm->tree;
    const SurveyPasses *passes = ISA_PICK(fmm->isa, fmm_survey);
    for (int axis = 0; axis < tree->dim; axis++)
        tree->origin[axis] = job->masses->position[axis][tree->anchor];
    run_upward(passes->measure, job, pool);
    double grains = total(tree, 0);
    tree->length_unit =
        ldexp(1, grains > 0 ? (int)(total(tree, 1) / grains) : ilogb(tree->cells[0].radius));
    run_downward(passes->grade, job, pool);
}

Status fmm_plan(Fmm *fmm, const Masses *masses, double tolerance, Isa isa, Pool *pool, Error *error)
{
    Tree *tree = &fmm->tree;
    fmm->count = 0;
    fmm->isa = isa;
    if (masses->count < 2)
        return RUBBLE_OK;
    fmm->dominant = ISA_PICK(isa, fmm_dominant)->find(masses);
    if (!tree_build(tree, masses, fmm->dominant.bound, pool))
        return NO_MEMORY(error);

    Job job = {.tree = tree, .masses = masses};
    survey(fmm, &job, pool);
    double share = probe_field_share(tree);
    double accuracy = tolerance * fmax(share, 1e-4);
    const FarFamily *family =
        masses->dim == 2 ? ISA_PICK(isa, fmm_far_2d) : ISA_PICK(isa, fmm_far_3d);
    fmm->far = &family->orders[accuracy > 3e-3 ? 0 : accuracy > 1e-4 ? 1 : 2];
    job.order = fmm->far->order;
    job.criterion = (Criterion){accuracy, 0.9};
    fmm->limit = (Criterion){job.criterion.allowance * 3, 1};
    fmm->closest = 3e-7 / accuracy;

    run_downward(ISA_PICK(isa, fmm_walk)->list, &job, pool);
    if (any_failed(tree) || !tree_assign_slots(tree) ||
        !block_fit(&fmm->moments, tree->cell_count * fmm->far->moment_row * sizeof(float)) ||
        !block_fit(&fmm->locals, tree->cell_count * fmm->far->local_row * sizeof(float)))
        return NO_MEMORY(error);
    fmm->count = masses->count;
    return RUBBLE_OK;
}

Status fmm_attract(Fmm *fmm, const Masses *masses, double G, Pool *pool, Attraction *attraction,
                   bool *stale, Error *error)
{
    (void)error;
    Tree *tree = &fmm->tree;
    *stale = false;
    if (masses->count < 2) {
        for (int axis = 0; axis < masses->dim && masses->count > 0; axis++)
            attraction->acceleration[axis][0] = 0;
        attraction->potential = 0;
        return RUBBLE_OK;
    }
    *stale = masses->count != fmm->count || masses->dim != tree->dim;
    if (*stale)
        return RUBBLE_OK;
    Job job = {.tree = tree,
               .masses = masses,
               .order = fmm->far->order,
               .criterion = fmm->limit,
               .closest = fmm->closest,
               .moments = fmm->moments.bytes,
               .locals = fmm->locals.bytes,
               .attraction = attraction};
    survey(fmm, &job, pool);
    run_across(ISA_PICK(fmm->isa, fmm_walk)->review, &job, pool);
    *stale = any_failed(tree);
    if (*stale)
        return RUBBLE_OK;

    double potential_unit = G * tree->mass_unit / tree->length_unit;
    job.field_unit = potential_unit / tree->length_unit;
    run_upward(fmm->far->gather, &job, pool);
    run_across(fmm->far->translate, &job, pool);
    run_across(ISA_PICK(fmm->isa, fmm_near)->attract, &job, pool);
    run_downward(fmm->far->spread, &job, pool);
    attraction->potential = -potential_unit * tree->mass_unit * (total(tree, 0) + total(tree, 1));
    ISA_PICK(fmm->isa, fmm_dominant)->attract(&fmm->dominant, masses, G, pool, attraction);
    return RUBBLE_OK;
}
