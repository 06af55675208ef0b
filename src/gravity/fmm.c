#include "gravity/fmm.h"

#include <math.h>

#include "base/memory.h"
#include "gravity/direct.h"
#include "gravity/plan.h"

// Cells are numbered in 31 bits.
enum { MOST_GRAINS = 1 << 30 };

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

// Direct summation is exact, so it keeps its place to about twice the count at which the two cost
// the same.
bool fmm_pays(size_t count, int dim, double tolerance)
{
    double even = 300 * pow(1e-3 / fmin(tolerance, 1e-3), dim == 2 ? 0.15 : 0.3);
    return tolerance >= FMM_FINEST_TOLERANCE && (double)count >= even;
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

// Finds where the cells are now. The unit of length is a power of two near a typical leaf's radius.
static void measure(Fmm *fmm, const Job *job, Pool *pool)
{
    Tree *tree = &fmm->tree;
    for (int axis = 0; axis < tree->dim; axis++)
        tree->origin[axis] = job->masses->position[axis][tree->anchor];
    run_upward(fmm->survey->measure, job, pool);
    double grains = total(tree, 0);
    int exponent = grains > 0 ? (int)(total(tree, 1) / grains) : ilogb(tree->cells[0].radius);
    tree->length_unit = ldexp(1, exponent);
}

static bool make_lists(Fmm *fmm, const Job *job, Pool *pool)
{
    Tree *tree = &fmm->tree;
    run_downward(fmm->walk->list, job, pool);
    return !any_failed(tree) && tree_assign_slots(tree) &&
           block_fit(&fmm->moments, tree->cell_count * fmm->far->moment_row * sizeof(float)) &&
           block_fit(&fmm->locals, tree->cell_count * fmm->far->local_row * sizeof(float));
}

Status fmm_plan(Fmm *fmm, const Masses *masses, double tolerance, Isa isa, Pool *pool, Error *error)
{
    fmm->count = 0;
    if (masses->count < 2)
        return RUBBLE_OK;
    fmm->survey = ISA_PICK(isa, fmm_survey);
    fmm->walk = ISA_PICK(isa, fmm_walk);
    fmm->near = ISA_PICK(isa, fmm_near);
    fmm->heavy = ISA_PICK(isa, fmm_dominant);
    fmm->dominant = fmm->heavy->find(masses);
    if (masses->count > MOST_GRAINS || !tree_build(&fmm->tree, masses, fmm->dominant.bound, pool))
        return NO_MEMORY(error);

    Job job = {.tree = &fmm->tree, .masses = masses};
    measure(fmm, &job, pool);
    run_downward(fmm->survey->grade, &job, pool);
    run_across(fmm->survey->remember, &job, pool);
    fmm->accuracy = accuracy_for(&fmm->tree, tolerance);
    const FarFamily *family =
        masses->dim == 2 ? ISA_PICK(isa, fmm_far_2d) : ISA_PICK(isa, fmm_far_3d);
    fmm->far = &family->orders[fmm->accuracy.choice];
    job.criterion = fmm->accuracy.fresh;
    job.order = fmm->far->order;
    if (!make_lists(fmm, &job, pool))
        return NO_MEMORY(error);
    fmm->count = masses->count;
    return RUBBLE_OK;
}

// Far pairs are tried again only if some cell has moved.
static bool is_stale(Fmm *fmm, const Job *job, Pool *pool)
{
    run_across(fmm->survey->compare, job, pool);
    if (!any_failed(&fmm->tree))
        return false;
    run_downward(fmm->survey->grade, job, pool);
    run_across(fmm->walk->review, job, pool);
    return any_failed(&fmm->tree);
}

static void evaluate(Fmm *fmm, Job *job, double G, Pool *pool)
{
    const Tree *tree = &fmm->tree;
    double potential_unit = G * tree->mass_unit / tree->length_unit;
    job->field_unit = potential_unit / tree->length_unit;
    run_upward(fmm->far->gather, job, pool);
    run_across(fmm->far->translate, job, pool);
    run_across(fmm->near->attract, job, pool);
    run_downward(fmm->far->spread, job, pool);
    job->attraction->potential =
        -(total(tree, 0) + total(tree, 1)) * potential_unit * tree->mass_unit;
    fmm->heavy->attract(&fmm->dominant, job->masses, G, pool, job->attraction);
}

Status fmm_attract(Fmm *fmm, const Masses *masses, double G, Pool *pool, Attraction *attraction,
                   bool *stale, Error *error)
{
    *stale = masses->count >= 2 && (masses->count != fmm->count || masses->dim != fmm->tree.dim);
    if (*stale)
        return RUBBLE_OK;
    if (masses->count < 2)
        return direct_attract(masses, G, ISA_BASELINE, NULL, attraction, error);
    Job job = plan_job(fmm, masses, attraction);
    measure(fmm, &job, pool);
    *stale = is_stale(fmm, &job, pool);
    if (!*stale)
        evaluate(fmm, &job, G, pool);
    return RUBBLE_OK;
}
