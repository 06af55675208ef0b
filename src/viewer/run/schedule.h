// When the frames of a video fall due: evenly in simulated time.
#ifndef VIEWER_RUN_SCHEDULE_H
#define VIEWER_RUN_SCHEDULE_H

#include "viewer/run/setting.h"
#include "viewer/viewer.h"

typedef struct {
    double start, spacing;
    int64_t first; // the frame that falls at `start`
    int64_t taken;
    int64_t total; // 0 if the video goes on as long as the run
} Schedule;

// With a duration, its frames run from now to the run's end; without, they follow playback.
Schedule schedule_make(rubble_sim *sim, const PictureOptions *options, int fps, double speed);
// Goes on from `time`, after a jump.
void schedule_resume(Schedule *schedule, double time);
bool schedule_complete(const Schedule *schedule);
// INFINITY once it is complete.
double schedule_next_time(const Schedule *schedule);
// Counts off the frames that the present state is owed: those due, and at the end all that are
// left.
int64_t schedule_take(Schedule *schedule, const rubble_sim *sim, bool at_end);

#endif
