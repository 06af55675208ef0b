#include "viewer/run/rewind.h"

static void drop(Rewind *rewind, size_t index)
{
    rewind->bytes -= rubble_snapshot_bytes(rewind->stops[index].snapshot);
    rubble_snapshot_free(rewind->stops[index].snapshot);
}

// Drops every second stop, so that the rest still cover the whole run.
static void thin(Rewind *rewind)
{
    double span = rewind->stops[rewind->count - 1].time - rewind->stops[0].time;
    rewind->spacing = 2 * span / (double)(rewind->count - 1);
    for (size_t index = 1; index < rewind->count; index++) {
        if (index % 2)
            drop(rewind, index);
        else
            rewind->stops[index / 2] = rewind->stops[index];
    }
    rewind->count = (rewind->count + 1) / 2;
}

static bool has_room(const Rewind *rewind, size_t budget)
{
    return rewind->count < REWIND_STOPS && rewind->bytes + rewind->stop_bytes <= budget && budget;
}

static bool make_room(Rewind *rewind, size_t budget)
{
    while (rewind->count > 1 && !has_room(rewind, budget))
        thin(rewind);
    return has_room(rewind, budget);
}

bool rewind_due(const Rewind *rewind, double time, double spacing)
{
    return !rewind->count ||
           time >= rewind->stops[rewind->count - 1].time + fmax(spacing, rewind->spacing);
}

void rewind_keep(Rewind *rewind, rubble_sim *sim, size_t budget)
{
    double time = measure(sim, "time");
    rubble_snapshot *snapshot;
    if ((rewind->count && time <= rewind->stops[rewind->count - 1].time) ||
        !make_room(rewind, budget) || rubble_snapshot_take(sim, &snapshot))
        return;
    rewind->stop_bytes = rubble_snapshot_bytes(snapshot);
    if (!make_room(rewind, budget)) {
        rubble_snapshot_free(snapshot);
        return;
    }
    rewind->stops[rewind->count].snapshot = snapshot;
    rewind->stops[rewind->count++].time = time;
    rewind->bytes += rewind->stop_bytes;
}

rubble_status rewind_to(const Rewind *rewind, rubble_sim *sim, double time)
{
    size_t nearest = 0;
    for (size_t index = 1; index < rewind->count; index++)
        if (time > (rewind->stops[index - 1].time + rewind->stops[index].time) / 2)
            nearest = index;
    return rewind->count ? rubble_snapshot_restore(sim, rewind->stops[nearest].snapshot)
                         : RUBBLE_OK;
}

void rewind_drop_after(Rewind *rewind, double time)
{
    while (rewind->count && rewind->stops[rewind->count - 1].time > time) {
        drop(rewind, --rewind->count);
        rewind->spacing = 0;
    }
    if (time == -INFINITY)
        rewind->stop_bytes = 0;
}
