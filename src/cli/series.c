#include "cli/series.h"

#include <stdio.h>
#include <sys/stat.h>

#include "cli/cadence.h"
#include "cli/gauges.h"
#include "cli/message.h"

static bool holds_something(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && file.st_size > 0;
}

Outcome series_open(Series *series, const char *path, rubble_sim *sim)
{
    int64_t steps = steps_taken(sim);
    bool continued = steps > 0 && holds_something(path);
    if (path != series->path)
        snprintf(series->path, sizeof series->path, "%s", path);
    if (series->kind == SERIES_LOG) {
        REQUIRE(log_open(&series->log, path, steps));
        continued = series->log.rows > 0;
    } else {
        REQUIRE(outcome_of(sim, rubble_trajectory_open(sim, path, &series->trajectory)));
    }
    series->last_step = -1;
    series->next_time = cadence_next(series->interval, sim);
    return !continued || cadence_hits(series->interval, sim) ? series_write(series, sim)
                                                             : OUTCOME_DONE;
}

bool series_is_open(const Series *series)
{
    return series->log.open || series->trajectory;
}

double series_next_time(const Series *series)
{
    return series_is_open(series) ? series->next_time : INFINITY;
}

Outcome series_update(Series *series, rubble_sim *sim)
{
    return rubble_reached(sim, series_next_time(series)) ? series_write(series, sim) : OUTCOME_DONE;
}

Outcome series_write(Series *series, rubble_sim *sim)
{
    if (!series_is_open(series))
        return OUTCOME_DONE;
    series->next_time = cadence_next(series->interval, sim);
    if (steps_taken(sim) <= series->last_step)
        return OUTCOME_DONE;
    series->last_step = steps_taken(sim);
    if (series->kind == SERIES_LOG)
        return log_append(&series->log, sim);
    if (!outcome_of(sim, rubble_trajectory_append(sim, series->trajectory)))
        return OUTCOME_DONE;
    rubble_trajectory_close(sim, series->trajectory);
    series->trajectory = NULL;
    return OUTCOME_FAILED;
}

Outcome series_close(Series *series, rubble_sim *sim)
{
    if (series->kind == SERIES_LOG)
        return log_close(&series->log);
    rubble_status status = rubble_trajectory_close(sim, series->trajectory);
    series->trajectory = NULL;
    return outcome_of(sim, status);
}
