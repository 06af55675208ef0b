#include "sim/edit.h"

#include <string.h>

#include "sim/bond_pace.h"
#include "sim/boulder.h"
#include "sim/findings.h"
#include "sim/ground.h"
#include "sim/pairing.h"
#include "sim/speeds.h"
#include "sim/survey.h"
#include "sim/walls.h"

// A change made at a step is due at that step, whatever the rounding of its time.
#define DUE_SLACK 1e-6

Conditions sim_starting_conditions(const Sim *sim)
{
    return (Conditions){.start = sim->state.start,
                        .now = sim->state.start,
                        .start_fall = fall_speed(sim, true),
                        .start_speed = sim->state.outset.top_speed,
                        .longest_step = INFINITY,
                        .shortest_bond = INFINITY,
                        .count = sim->grains.count,
                        .dim = sim->grains.dim};
}

static Status find_conditions(Sim *sim, Conditions *conditions, Error *error)
{
    TRY(sim_survey(sim, error));
    *conditions = sim_starting_conditions(sim);
    conditions->now = take_census(&sim->grains);
    conditions->fall = fall_speed(sim, false);
    conditions->speed = top_speed(sim);
    conditions->overlap = fmax(sim->findings.survey.deepest, wall_contacts(sim).deepest);
    pace_ground(sim, conditions);
    TRY(pace_potentials(sim, conditions, error));
    if (sim->forces.bonding.bonds.count == 0)
        return RUBBLE_OK;
    TRY(sim_find_order(sim, error));
    return pace_bonds(sim, conditions, error);
}

Status sim_retune(Sim *sim, Error *error)
{
    RunState *state = &sim->state;
    Conditions conditions;
    TRY(find_conditions(sim, &conditions, error));
    Tuning tuning = tune(&sim->params, &conditions);
    if (!isnormal(tuning.k) || !isfinite(tuning.gamma) || !isnormal(tuning.dt) ||
        !isnormal(tuning.safe_dt) || !isnormal(tuning.hardest.duration))
        return FAIL(error, RUBBLE_UNSTABLE, "no step can be chosen for them");
    sim->advice.count = 0;
    tuning_warn(&sim->params, &tuning, &conditions, &sim->advice);
    if (state->settling_time == 0)
        state->settling_time = settling_time(&sim->params, &conditions, tuning.safe_dt);
    if (tuning.dt != state->tuning.dt)
        state->clock = (Clock){state->clock.steps, state->clock.steps, sim_time(sim)};
    if ((tuning.every == 1) != (state->tuning.every == 1))
        sim->forces.state.schedule.interval = 0;
    if (sim->forces.state.schedule.wait > tuning.every)
        sim->forces.state.schedule.wait = tuning.every;
    state->tuning = tuning;
    return sim_configure(sim, error);
}

// Whatever a change does to the energy, it does as work.
static Status retune_with_work(Sim *sim, bool pulls, Error *error)
{
    RunState *state = &sim->state;
    Schedule *schedule = &sim->forces.state.schedule;
    if (pulls)
        TRY(sim_find_potential(sim, error));
    Rates before = state->rates;
    double potential = sim->findings.potential - before.lifted;
    if (sim->params.hand_throw.count > 0)
        TRY(sim_add_boulder(sim, &sim->params.hand_throw, error));
    TRY(sim_retune(sim, error));
    if (pulls)
        *schedule = (Schedule){0};
    TRY(sim_refresh(sim, error));
    state->budget.work +=
        (state->rates.kinetic - before.kinetic) + (state->rates.elastic - before.elastic) +
        (state->rates.lifted - before.lifted) + (pulls ? schedule->potential - potential : 0);
    sim_note_peak(sim);
    return RUBBLE_OK;
}

static Status check_params(const Sim *sim, const Params *params, Error *error)
{
    const Grains *grains = &sim->grains;
    if (params->hand_grain != UNSET && params->hand_grain != sim->params.hand_grain &&
        grains_find(grains, FIELD_ID, (double)params->hand_grain) == grains->count)
        return BAD_INPUT(error, "hand.grain: no grain has the id %lld",
                         (long long)params->hand_grain);
    if (params->hand_throw.count > 0)
        TRY(boulder_check(sim, &params->hand_throw, error));
    return check_in_plane(grains->dim, params->gravity_uniform, "gravity.uniform", error);
}

static Status adopt_params(Sim *sim, const Params *params, unsigned flags, Error *error)
{
    Params old_params = sim->params;
    RunState old_state = sim->state;
    size_t old_count = sim->grains.count;
    sim->params = *params;
    Status status = flags & KEY_TUNES ? retune_with_work(sim, flags & KEY_PULLS, error)
                                      : sim_configure(sim, error);
    if (status == RUBBLE_OK)
        return status;
    Error unused;
    if (sim->grains.count > old_count)
        sim_remove_boulder(sim);
    sim->params = old_params;
    sim->state = old_state;
    sim->shaken = true;
    sim_configure(sim, &unused);
    if (status == RUBBLE_UNSTABLE)
        error_prefix(error, "the grains cannot take this change: ");
    return status == RUBBLE_UNSTABLE ? RUBBLE_BAD_INPUT : status;
}

static Status apply_changes(Sim *sim, const Change *changes, size_t count, Error *error)
{
    Params params = sim->params;
    unsigned flags = 0;
    params.hand_throw = (List){0};
    for (size_t c = 0; c < count; c++) {
        TRY(setting_apply(&changes[c].setting, params.world_units, &params, error));
        flags |= changes[c].setting.ref.key->flags;
    }
    TRY(check_params(sim, &params, error));
    TRY(adopt_params(sim, &params, flags, error));
    sim->state.applied += (int64_t)count;
    return RUBBLE_OK;
}

// A scene's change that cannot be made, such as a throw into the pile, does not end the run.
static Status apply_next_batch(Sim *sim, Error *error)
{
    size_t first = (size_t)sim->state.applied, count = scene_batch_size(&sim->scene, first);
    const Change *changes = sim->scene.changes + first;
    Status status = apply_changes(sim, changes, count, error);
    for (size_t c = first; c < first + count; c++)
        sim->scene.changes[c].skipped = status == RUBBLE_BAD_INPUT;
    if (status != RUBBLE_BAD_INPUT)
        return status;
    warn(&sim->warnings, "%sthe change at t = %g was skipped: %s", changes->setting.origin,
         changes->time, error->message);
    sim->state.applied += (int64_t)count;
    return sim_ready(sim, error);
}

Status sim_apply_due_changes(Sim *sim, Error *error)
{
    while ((size_t)sim->state.applied < sim->scene.change_count &&
           sim->scene.changes[sim->state.applied].time <=
               sim_time(sim) + DUE_SLACK * sim->state.tuning.dt)
        TRY(apply_next_batch(sim, error));
    return RUBBLE_OK;
}

static Status edit_physics(Sim *sim, const KeyRef *ref, const char *text, Error *error)
{
    size_t index = (size_t)sim->state.applied;
    Change change = {{*ref, (char *)text, ""}, sim_time(sim), .live = true};
    if (index > 0)
        change.time = fmax(change.time, sim->scene.changes[index - 1].time);
    TRY(scene_insert_change(&sim->scene, index, &change, error));
    Status status = sim_ready(sim, error);
    if (status == RUBBLE_OK)
        status = apply_changes(sim, &sim->scene.changes[index], 1, error);
    if (status != RUBBLE_OK) {
        scene_remove_change(&sim->scene, index);
        return status;
    }
    scene_drop_live_changes(&sim->scene, index + 1);
    return RUBBLE_OK;
}

Status sim_asked_value(const Sim *sim, const KeyRef *ref, Value *value, Error *error)
{
    if (!sim_started(sim) || ref->key->labelled)
        return value_parse(ref->key, scene_text(&sim->scene, ref), scene_units(&sim->scene), value,
                           error);
    *value = value_load(ref->key, &sim->params);
    return RUBBLE_OK;
}

Params sim_resolve_params(const Sim *sim, const Params *asked, const Tuning *tuning)
{
    Params params = *asked;
    params.world_dim = sim->grains.dim;
    params.time_dt = tuning->dt;
    params.time_until = isnan(params.time_until) ? sim->state.settling_time : params.time_until;
    params.gravity_method = tuning->multipole ? METHOD_FMM : METHOD_DIRECT;
    params.gravity_every = tuning->every;
    params.space_cutoff = sim_cutoff(sim, asked);
    params.contact_k = tuning->k;
    params.contact_gamma = tuning->gamma;
    params.contact_young = tuning->young;
    params.contact_poisson = tuning->poisson;
    params.contact_restitution = tuning->restitution;
    return params;
}

Status sim_resolved_value(const Sim *sim, const KeyRef *ref, Value *value, Error *error)
{
    if (!sim_started(sim) || ref->key->labelled)
        return sim_asked_value(sim, ref, value, error);
    Params params = sim_resolve_params(sim, &sim->params, &sim->state.tuning);
    params.world_threads = sim->forces.settings.threads;
    params.rigid_sweeps = sim->forces.settings.rigid.most_sweeps;
    params.contact_twisting = sim->forces.settings.law.twisting;
    *value = value_load(ref->key, &params);
    return RUBBLE_OK;
}

Status sim_edit(Sim *sim, const KeyRef *ref, const char *text, Error *error)
{
    const Key *key = ref->key;
    Value value, asked, resolved;
    TRY(value_parse(key, text, sim->params.world_units, &value, error));
    TRY(sim_asked_value(sim, ref, &asked, error));
    TRY(sim_resolved_value(sim, ref, &resolved, error));
    bool throws = key->offset == offsetof(Params, hand_throw) && !key->labelled;
    if ((value_equal(&value, &asked) && !throws) ||
        (value_equal(&value, &resolved) && !(key->flags & KEY_LIVE)))
        return RUBBLE_OK;
    if (!(key->flags & KEY_SHOWN))
        return edit_physics(sim, ref, text, error);
    TRY(scene_set(&sim->scene, ref, text, "", error));
    TRY(setting_apply(scene_find(&sim->scene, ref), sim->params.world_units, &sim->params, error));
    return sim_configure(sim, error);
}
