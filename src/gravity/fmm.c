#include "gravity/fmm.h"

#include <math.h>

#include "base/memory.h"
#include "gravity/direct.h"
#include "gravity/dominant.h"
#include "gravity/passes.h"
#include "gravity/probe.h"

// For each order of series: the finest accuracy for which it is the cheapest, and how many times
// that accuracy a pair's estimated error may be. docs/gravity.md has the measured errors.
typedef struct {
    double finest, allowance;
} Recipe;

static const Recipe RECIPES[2][FAR_ORDERS] = {{{1e-2, 1.7}, {3e-4, 4}, {0, 5}},
                                              {{5e-3, 6}, {2e-4, 11}, {0, 16}}};

// The allowances are for an accuracy of 1e-3. A finer one has more pairs to share it, by this
// power.
static const double CROWDING = 0.12;
// In 3D, the more grains, the more levels of the tree use their whole allowance.
static const double DEEP_COUNT = 5e4, DEEPENING = 0.2;
// The processor's estimate of a root errs by 3.7e-4 at most, and by far less over many pairs.
static const double ROUGH_ACCURACY = 5e-4, ROUGH_COUNT = 1000;
// The series converge up to an angle of 1, which is where a kept plan ends.
static const double WIDEST_ANGLE = 0.88;
// A plan is kept until its worst pair errs this many times more than a new one would allow.
static const double KEPT_ALLOWANCE = 3;
// Single precision errs in a pull by about this, times the leaves' radii over the pair's distance.
static const double ROUNDING = 1e-6;
// Where pulls cancel to this share, rounding would leave a net force, so near pairs are all
// doubled.
static const double CANCELLING_SHARE = 0.2, LEAST_SHARE = 1e-4;
// Cells are numbered in 31 bits.
enum { MOST_GRAINS = 1 << 30 };

struct Fmm {
    size_t count; // of the planned masses; 0 without a plan
    Tree tree;
    Dominant dominant;
    Criterion limit; // beyond which the plan is stale
    double closest;
    bool rough;
    Block moments, locals;

    const SurveyPasses *survey;
    const WalkPasses *walk;
    const NearPasses *near;
    const FarFamily *orders;
    const FarPasses *far;
    const DominantKernels *heavy;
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

static void choose_kernels(Fmm *fmm, Isa isa, int dim)
{
    fmm->survey = ISA_PICK(isa, fmm_survey);
    fmm->walk = ISA_PICK(isa, fmm_walk);
    fmm->near = ISA_PICK(isa, fmm_near);
    fmm->orders = dim == 2 ? ISA_PICK(isa, fmm_far_2d) : ISA_PICK(isa, fmm_far_3d);
    fmm->heavy = ISA_PICK(isa, fmm_dominant);
}

// Sets the order and the limits of a kept plan, and returns the criterion for making one.
static Criterion choose_accuracy(Fmm *fmm, double tolerance)
{
    double share = fmax(probe_field_share(&fmm->tree), LEAST_SHARE), accuracy = tolerance * share;
    const Recipe *recipes = RECIPES[fmm->tree.dim - 2];
    int choice = 0;
    while (accuracy < recipes[choice].finest)
        choice++;
    fmm->far = &fmm->orders->orders[choice];
    double count = fmm->tree.links[0].count;
    double allowance = accuracy * recipes[choice].allowance * pow(accuracy / 1e-3, CROWDING);
    if (fmm->tree.dim == 3 && count > DEEP_COUNT)
        allowance *= pow(DEEP_COUNT / count, DEEPENING);
    Criterion criterion = {allowance, WIDEST_ANGLE};
    fmm->limit = (Criterion){criterion.allowance * KEPT_ALLOWANCE, 1};
    fmm->rough =
        accuracy >= ROUGH_ACCURACY && tolerance >= 2 * ROUGH_ACCURACY && count >= ROUGH_COUNT;
    fmm->closest = share < CANCELLING_SHARE ? 1 : ROUNDING / accuracy;
    return criterion;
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
    choose_kernels(fmm, isa, masses->dim);
    fmm->dominant = fmm->heavy->find(masses);
    if (masses->count > MOST_GRAINS || !tree_build(&fmm->tree, masses, fmm->dominant.bound, pool))
        return NO_MEMORY(error);

    Job job = {.tree = &fmm->tree, .masses = masses};
    measure(fmm, &job, pool);
    run_downward(fmm->survey->grade, &job, pool);
    run_across(fmm->survey->remember, &job, pool);
    job.criterion = choose_accuracy(fmm, tolerance);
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
    Job job = {.tree = &fmm->tree,
               .masses = masses,
               .order = fmm->far->order,
               .criterion = fmm->limit,
               .closest = fmm->closest,
               .rough = fmm->rough,
               .moments = fmm->moments.bytes,
               .locals = fmm->locals.bytes,
               .attraction = attraction};
    measure(fmm, &job, pool);
    *stale = is_stale(fmm, &job, pool);
    if (!*stale)
        evaluate(fmm, &job, G, pool);
    return RUBBLE_OK;
}
