#include "forces/forces.h"

#include <stdatomic.h>

#include "model/sphere.h"

typedef struct {
    Forces *forces;
    const PassKernels *kernels;
    const FullKernels *full; // NULL unless the full law is in use
    Pass pass;
    atomic_bool spoiled; // a cell has found a fault that makes the others' work useless
} Evaluation;

static Status overflowed(Error *error)
{
    return FAIL(error, RUBBLE_UNSTABLE, "the forces or speeds overflowed");
}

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
    const Cell *at = &forces->cells.at[cell];
    const Tile *tile = &forces->tiles[worker];
    forces->tallies[cell] =
        evaluation->full
            ? evaluation->full->evaluate(&evaluation->pass, at, tile, &forces->history.now[cell],
                                         &forces->history.next[cell])
            : evaluation->kernels->evaluate(&evaluation->pass, at, tile);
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
    pass->drifted = anchoring_drifted(&state->anchoring, time);
    pass->hub = vector_add(pass->surroundings->hub, time, pass->surroundings->hub_velocity);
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
        rates.effort += tally->drive;
        rates.gripped += tally->gripped;
        rates.lifted += tally->lifted;
        rates.jolt = tally->jolt > rates.jolt ? tally->jolt : rates.jolt;
    }
    rates.jolt = sqrt(rates.jolt);
    if (pass->pull.grain != SIZE_MAX)
        rates.effort +=
            vector_dot(pass->pull.force, grains_get(pass->grains, FIELD_NEXT_VX, pass->pull.grain));
    return rates;
}

static Status check_fed(const Forces *forces, Error *error)
{
    for (size_t cell = 0; cell < forces->cells.count; cell++)
        if (forces->tallies[cell].starved)
            return NO_MEMORY(error);
    return RUBBLE_OK;
}

static double spin_energy(const Grains *grains)
{
    double energy = 0;
    for (size_t i = 0; i < grains->count; i++) {
        Vector rim =
            vector_scale(grains->field[FIELD_RADIUS][i], grains_get_axial(grains, FIELD_WX, i));
        energy += SPHERE_INERTIA / 2 * grains->field[FIELD_MASS][i] * vector_dot(rim, rim);
    }
    return energy;
}

static Status begin(Evaluation *evaluation, Forces *forces, Grains *grains, const Trial *trial,
                    Error *error)
{
    const ForceSettings *settings = &forces->settings;
    *evaluation = (Evaluation){.forces = forces,
                               .kernels = ISA_PICK(settings->gravity.isa, pass_kernels),
                               .pass = {.grains = grains,
                                        .trial = *trial,
                                        .law = settings->law,
                                        .surroundings = &settings->surroundings}};
    if (uses_full_law(settings)) {
        evaluation->full = ISA_PICK(settings->gravity.isa, full_kernels);
        const Field spins[] = {FIELD_NEXT_WX, FIELD_NEXT_AWX, trial->bent_by + ANGULAR,
                               trial->pushed_by + ANGULAR};
        for (size_t f = 0; f < sizeof spins / sizeof *spins; f++)
            TRY(grains_add_vector(grains, spins[f], error));
    }
    return forces_list(forces, grains, error);
}

Status forces_report(Forces *forces, Grains *grains, double time, Error *error)
{
    Evaluation evaluation;
    TRY(begin(&evaluation, forces, grains, &TRIAL_NOW, error));
    evaluation.pass.reports = true;
    press_contacts(&evaluation, time);
    return check_fed(forces, error);
}

void forces_accept(Forces *forces, Grains *grains)
{
    grains_swap_vectors(grains, FIELD_X, FIELD_NEXT_X);
    grains_swap_vectors(grains, FIELD_VX, FIELD_NEXT_VX);
    grains_swap_vectors(grains, FIELD_AX, FIELD_NEXT_AX);
    if (uses_full_law(&forces->settings)) {
        grains_swap_vectors(grains, FIELD_WX, FIELD_NEXT_WX);
        grains_swap_vectors(grains, FIELD_AWX, FIELD_NEXT_AWX);
        history_turn_page(&forces->history);
    } else if (forces->history.count > 0) {
        history_free(&forces->history);
    }
}

Status forces_evaluate(Forces *forces, Grains *grains, const Trial *trial, double time,
                       Rates *rates, Error *error)
{
    const ForceSettings *settings = &forces->settings;
    Schedule *schedule = &forces->state.schedule;
    Evaluation evaluation;
    TRY(begin(&evaluation, forces, grains, trial, error));
    time += trial->ahead;

    if (schedule_due(schedule, &settings->gravity, trial->ends_step)) {
        TRY(place_trial(&evaluation, error));
        TRY(gravity_update(schedule, &forces->solver, &settings->gravity, grains, time, error));
    } else if (trial->ends_step && schedule->wait > 1) {
        schedule->wait--;
    }

    if (!press_contacts(&evaluation, time)) {
        TRY(place_trial(&evaluation, error));
        grains_swap_vectors(grains, FIELD_ANCHOR_X, FIELD_NEXT_X);
        TRY(forces_relist(forces, grains, time, error));
        if (!press_contacts(&evaluation, time))
            return overflowed(error);
    }

    TRY(check_fed(forces, error));
    *rates = add_tallies(forces, &evaluation.pass);
    if (!evaluation.full && trial->ahead == 0)
        forces->state.spin_energy = spin_energy(grains);
    rates->kinetic += evaluation.full ? 0 : forces->state.spin_energy;
    bool finite = isfinite(rates->kinetic + rates->elastic + rates->loss + schedule->potential);
    return finite ? RUBBLE_OK : overflowed(error);
}
