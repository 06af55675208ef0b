#include "viewer/run/schedule.h"

static const double LONGEST_STILL = 10; // seconds of video for one step

static double expected_end(rubble_sim *sim, const PictureOptions *options)
{
    if (options->end_steps < 0)
        return options->end_time;
    double steps_left = (double)options->end_steps - measure(sim, "steps");
    return fmin(options->end_time, measure(sim, "time") + steps_left * measure(sim, "dt"));
}

Schedule schedule_make(rubble_sim *sim, const PictureOptions *options, int fps, double speed)
{
    Setting setting = read_setting(sim);
    double start = measure(sim, "time"), end = expected_end(sim, options);
    double rate = fmax(playback_rate(&setting, speed), measure(sim, "dt") / LONGEST_STILL);
    // A run that would be over in a blink fills a second.
    double duration = options->duration > 0 ? options->duration : end > start && end < start + rate;
    if (duration == 0)
        return (Schedule){.start = start, .spacing = rate / fps};

    if (!isfinite(end))
        end = setting.span > start ? setting.span : start + setting.span;
    int64_t total = (int64_t)clamp(round(fps * duration), 1, 1e15);
    if (total == 1)
        return (Schedule){.start = end, .total = 1};
    return (Schedule){
        .start = start, .spacing = fmax(0, end - start) / (double)(total - 1), .total = total};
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
