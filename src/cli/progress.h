// A bar with the time left, on standard error if that is a terminal.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>

typedef struct {
    bool wanted;
    double next_draw;
    // The pace is taken since the older of two marks, which are `pace_seconds` apart.
    double pace_seconds;
    struct {
        double seconds, share;
    } older, newer;
} Progress;

Progress progress_start(double pace_seconds);
bool progress_is_due(const Progress *progress);
// `share` is of the work since the start. `note` ends the line.
void progress_draw(Progress *progress, double share, const char *note);

#endif
