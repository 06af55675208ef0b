#include "forces/forces.h"

#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/stopwatch.h"

typedef struct {
    Forces *forces;
    const PassKernels *kernels;
    Pass pass;
    atomic_bool spoiled; // a cell has found a fault that makes the others' work useless
} Evaluation;

static Status overflowed(Error *error)
{
    return FAIL(error, RUBBLE_UNSTABLE, "its numbers overflowed");
}

// ---- Lists and scratch ----

static void free_tiles(Forces *forces)
{
    for (int worker = 0; worker < forces->tile_count; worker++) {
        free(forces->tiles[worker].motion);
        free(forces->tiles[worker].sums);
        free(forces->tiles[worker].touching);
    }
    free(forces->tiles);
    free(forces->tallies);
    forces->tiles = NULL;
    forces->tallies = NULL;
    forces->tile_count = 0;
}

void forces_forget(Forces *forces)
{
    free_tiles(forces);
    cells_free(&forces->cells);
    fmm_destroy(forces->solver.fmm);
    forces->solver.fmm = NULL;
    forces->solver.holds_plan = false;
}

static bool make_tiles(Forces *forces)
{
    const Cells *cells = &forces->cells;
    int count = pool_size(forces->settings.gravity.pool);
    free_tiles(forces);
    forces->tallies = ALLOCATE(Tally, cells->count);
    forces->tiles = ALLOCATE(Tile, (size_t)count);
    bool made = forces->tallies && forces->tiles;
    while (made && forces->tile_count < count) {
        Tile *tile = &forces->tiles[forces->tile_count++];
        tile->motion = ALLOCATE(double, TILE_DOUBLES *(cells->most_places + TILE_SPARE));
        tile->sums = ALLOCATE(double, TILE_DOUBLES *(cells->most_places + TILE_SPARE));
        tile->touching = ALLOCATE(Pair, cells->most_far + PAIR_SLACK);
        made = tile->motion && tile->sums && tile->touching;
    }
    return made;
}

static Status finish_listing(Forces *forces, Status status, Error *error)
{
    if (status == RUBBLE_OK && !make_tiles(forces))
        status = NO_MEMORY(error);
    if (status != RUBBLE_OK)
        forces_forget(forces);
    return status;
}

Status forces_list(Forces *forces, const Grains *grains, Error *error)
{
    const GravitySettings *with = &forces->settings.gravity;
    if (forces->cells.count > 0)
        return RUBBLE_OK;
    return finish_listing(forces, cells_build(&forces->cells, grains, with->isa, with->pool, error),
                          error);
}

static Status relist(Forces *forces, Grains *grains, double time, Error *error)
{
    const ForceSettings *settings = &forces->settings;
    double start = wall_seconds();
    if (anchoring_wants_sort(&forces->state.anchoring, grains))
        forces->state.schedule.planned = false;
    Status status =
        neighbours_rebuild(&forces->state.anchoring, &forces->cells, grains, time, settings->dt,
                           settings->gravity.isa, settings->gravity.pool, error);
    status = finish_listing(forces, status, error);
    forces->list_seconds += wall_seconds() - start;
    return status;
}

Status forces_anchor(Forces *forces, Grains *grains, double time, Error *error)
{
    for (int axis = 0; axis < grains->dim; axis++)
        memcpy(grains->field[FIELD_ANCHOR_X + axis], grains->field[FIELD_X + axis],
               grains->count * sizeof(double));
    return relist(forces, grains, time, error);
}

// ---- One evaluation ----

static void place_task(void *context, size_t cell, int worker)
{
    (void)worker;
    Evaluation *evaluation = context;
    if (!evaluation->kernels->place(&evaluation->pass, &evaluation->forces->cells.at[cell]))
        atomic_store(&evaluation->spoiled, true);
}

static void evaluate_task(void *context, size_t cell, int worker)
{
    Evaluation *evaluation = context;
    Forces *forces = evaluation->forces;
    if (atomic_load_explicit(&evaluation->spoiled, memory_order_relaxed))
        return;
    forces->tallies[cell] = evaluation->kernels->evaluate(
        &evaluation->pass, &forces->cells.at[cell], &forces->tiles[worker]);
    if (forces->tallies[cell].strayed)
        atomic_store(&evaluation->spoiled, true);
}

static bool over_cells(Evaluation *evaluation, ChunkTask *task)
{
    const Forces *forces = evaluation->forces;
    atomic_init(&evaluation->spoiled, false);
    parallel_for(forces->settings.gravity.pool, forces->cells.count, task, evaluation);
    return !atomic_load(&evaluation->spoiled);
}

static Status place_trial(Evaluation *evaluation, Error *error)
{
    return over_cells(evaluation, place_task) ? RUBBLE_OK : overflowed(error);
}

static Pull find_pull(Forces *forces, const Grains *grains, const Trial *trial)
{
    const Hand *hand = &forces->settings.hand;
    if (isnan(hand->id))
        return (Pull){.grain = SIZE_MAX};
    if (forces->held >= grains->count || grains->field[FIELD_ID][forces->held] != hand->id)
        forces->held = grains_find(grains, FIELD_ID, hand->id);
    size_t i = forces->held;
    if (i == grains->count)
        return (Pull){.grain = SIZE_MAX};
    return (Pull){i,
                  hand_force(hand, grains->field[FIELD_MASS][i], trial_position(trial, grains, i),
                             trial_velocity(trial, grains, i))};
}

// False if a grain has left its leash.
static bool press_contacts(Evaluation *evaluation, double time)
{
    Pass *pass = &evaluation->pass;
    const ForceState *state = &evaluation->forces->state;
    pass->gravity_age = time - state->schedule.time;
    pass->drifted = vector_scale(time - state->anchoring.time, state->anchoring.drift);
    pass->pull = find_pull(evaluation->forces, pass->grains, &pass->trial);
    return over_cells(evaluation, evaluate_task);
}

static Rates add_tallies(const Forces *forces, const Pass *pass)
{
    Rates rates = {0};
    for (const Tally *tally = forces->tallies; tally < forces->tallies + forces->cells.count;
         tally++) {
        rates.kinetic += tally->kinetic;
        rates.elastic += tally->elastic;
        rates.loss += tally->loss;
        rates.jolt = tally->jolt > rates.jolt ? tally->jolt : rates.jolt;
    }
    rates.jolt = sqrt(rates.jolt);
    if (pass->pull.grain != SIZE_MAX)
        rates.effort =
            vector_dot(pass->pull.force, grains_get(pass->grains, FIELD_NEXT_VX, pass->pull.grain));
    return rates;
}

Status forces_evaluate(Forces *forces, Grains *grains, const Trial *trial, double time,
                       Rates *rates, Error *error)
{
    const ForceSettings *settings = &forces->settings;
    Schedule *schedule = &forces->state.schedule;
    Evaluation evaluation = {
        .forces = forces,
        .kernels = ISA_PICK(settings->gravity.isa, pass_kernels),
        .pass = {.grains = grains, .trial = *trial, .k = settings->k, .gamma = settings->gamma}};
    time += trial->ahead;
    TRY(forces_list(forces, grains, error));

    if (schedule_due(schedule, &settings->gravity, trial->ends_step)) {
        TRY(place_trial(&evaluation, error));
        TRY(gravity_update(schedule, &forces->solver, &settings->gravity, grains, time, error));
    } else if (trial->ends_step && schedule->wait > 1) {
        schedule->wait--;
    }

    if (!press_contacts(&evaluation, time)) {
        TRY(place_trial(&evaluation, error));
        grains_swap_vectors(grains, FIELD_ANCHOR_X, FIELD_NEXT_X);
        TRY(relist(forces, grains, time, error));
        if (!press_contacts(&evaluation, time))
            return overflowed(error);
    }

    *rates = add_tallies(forces, &evaluation.pass);
    bool finite = isfinite(rates->kinetic + rates->elastic + rates->loss + schedule->potential);
    return finite ? RUBBLE_OK : overflowed(error);
}
