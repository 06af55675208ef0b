#include "sim/snapshot.h"

static uint64_t last_change(const Scene *scene, int64_t applied)
{
    if ((size_t)applied > scene->change_count)
        return UINT64_MAX;
    return applied > 0 ? scene->changes[applied - 1].serial : 0;
}

Status snapshot_take(Sim *sim, Snapshot *snapshot, Error *error)
{
    TRY(sim_ready(sim, error));
    *snapshot = (Snapshot){.state = sim->state,
                           .forces = sim->forces.state,
                           .run_id = sim->run_id,
                           .last_change = last_change(&sim->scene, sim->state.applied)};
    return grains_copy(&sim->grains, FIELD_STATE, &snapshot->grains, error);
}

// Takes over the snapshot's grains.
static Status adopt(Sim *sim, const Snapshot *snapshot, Error *error)
{
    sim->state = snapshot->state;
    sim->forces.state = snapshot->forces;
    sim->grains = snapshot->grains;
    sim->run_id = snapshot->run_id;
    return sim_assemble(sim, error);
}

Status snapshot_restore(Sim *sim, const Snapshot *snapshot, Error *error)
{
    if (!sim_started(sim) || snapshot->run_id != sim->run_id ||
        snapshot->last_change != last_change(&sim->scene, snapshot->state.applied))
        return BAD_INPUT(error, "the snapshot is of another run, or of a branch that was left");
    Snapshot copy = *snapshot;
    TRY(grains_copy(&snapshot->grains, FIELD_STATE, &copy.grains, error));
    Sim restored = {.scene = sim->scene, .step_seconds = sim->step_seconds};
    Status status = adopt(&restored, &copy, error);
    sim_end_run(status == RUBBLE_OK ? sim : &restored);
    if (status == RUBBLE_OK)
        *sim = restored;
    return status;
}

size_t snapshot_bytes(const Snapshot *snapshot)
{
    size_t bytes = sizeof *snapshot;
    for (Field field = 0; field < FIELD_COUNT; field++)
        bytes += snapshot->grains.field[field] ? snapshot->grains.capacity * sizeof(double) : 0;
    return bytes;
}

Status sim_copy(Sim *sim, Sim *copy, Error *error)
{
    Snapshot snapshot;
    TRY(scene_copy(&sim->scene, &copy->scene, error));
    if (!sim_started(sim))
        return RUBBLE_OK;
    TRY(snapshot_take(sim, &snapshot, error));
    return adopt(copy, &snapshot, error);
}
