// The measures over time, as a CSV file that holds whole rows only.
#ifndef CLI_LOG_H
#define CLI_LOG_H

#include <limits.h>
#include <sys/types.h>

#include "viewer/viewer.h"

typedef struct {
    bool open;
    bool regular; // a pipe or a terminal takes rows, but cannot give any back
    int descriptor;
    off_t size;
    size_t rows;
    char path[PATH_MAX];
} Log;

// If `steps` is above 0, an existing log keeps its whole rows from before that step.
// Each of these reports its own failure, and closes the log.
Outcome log_open(Log *log, const char *path, int64_t steps);
Outcome log_append(Log *log, rubble_sim *sim);
// Puts the rows on the disk.
Outcome log_sync(Log *log);
Outcome log_close(Log *log);

#endif
