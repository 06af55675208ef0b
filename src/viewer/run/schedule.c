#include "viewer/run/schedule.h"

Schedule schedule_make(rubble_sim *sim, const PictureOptions *options, int fps, double speed)
{
    Setting setting = read_setting(sim);
    Schedule schedule = {.start = measure(sim, "time")};
    schedule.spacing = playback_rate(&setting, speed) / fps;
    if (options->duration <= 0)
        return schedule;

    double end = options->end_time;
    if (options->end_steps >= 0) {
        double steps_left = (double)options->end_steps - measure(sim, "steps");
        end = fmin(end, schedule.start + steps_left * measure(sim, "dt"));
    }
    if (!isfinite(end))
        end = setting.span > schedule.start ? setting.span : schedule.start + setting.span;
    schedule.total = (int64_t)clamp(round(fps * options->duration), 1, 1e15);
    if (schedule.total == 1)
        schedule.start = end;
    else
        schedule.spacing = fmax(0, end - schedule.start) / (double)(schedule.total - 1);
    return schedule;
}

void schedule_resume(Schedule *schedule, double time)
{
    schedule->start = time;
    schedule->first = schedule->taken;
}

bool schedule_complete(const Schedule *schedule)
{
    return schedule->total && schedule->taken == schedule->total;
}

double schedule_next_time(const Schedule *schedule)
{
    if (schedule_complete(schedule))
        return INFINITY;
    return schedule->start + schedule->spacing * (double)(schedule->taken - schedule->first);
}

int64_t schedule_take(Schedule *schedule, const rubble_sim *sim, bool at_end)
{
    int64_t before = schedule->taken;
    if (at_end && schedule->total)
        schedule->taken = schedule->total;
    while (!schedule_complete(schedule) && rubble_reached(sim, schedule_next_time(schedule)))
        schedule->taken++;
    return schedule->taken - before;
}
