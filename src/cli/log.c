#include "cli/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/summary.h"

static Outcome abandon(Log *log, Outcome outcome)
{
    if (log->open)
        close(log->descriptor);
    log->open = false;
    return outcome;
}

static Outcome write_failed(Log *log)
{
    say_cannot_write(log->path);
    return abandon(log, OUTCOME_FAILED);
}

static bool cut_to_size(const Log *log)
{
    return !log->regular || ftruncate(log->descriptor, log->size) == 0;
}

static Outcome write_line(Log *log, const char *line)
{
    size_t length = strlen(line);
    for (size_t done = 0; done < length;) {
        ssize_t written = write(log->descriptor, line + done, length - done);
        if (written <= 0) {
            int cause = errno;
            cut_to_size(log);
            errno = cause;
            return write_failed(log);
        }
        done += (size_t)written;
    }
    log->size += (off_t)length;
    return OUTCOME_DONE;
}

// Whether `line` is a whole row from before `steps`.
static bool row_stays(const char *line, const Summary *columns, int64_t steps)
{
    bool earlier = false;
    for (size_t c = 0; c < columns->count; c++) {
        if (strcmp(columns->entries[c].name, "steps") == 0)
            earlier = strtoll(line, NULL, 10) < steps;
        line += strcspn(line, ",\n");
        if (*line++ != (c + 1 < columns->count ? ',' : '\n'))
            return false;
    }
    return earlier;
}

static Outcome scan_rows(Log *log, FILE *stream, const Summary *columns, int64_t steps)
{
    char header[ROW_SIZE], line[ROW_SIZE];
    summary_header(columns, header);
    if (!fgets(line, sizeof line, stream))
        return OUTCOME_DONE;
    if (!*line || strncmp(line, header, strlen(line)) != 0)
        return abandon(log, REFUSE("%s:1: these are not the columns of a log, so it cannot be "
                                   "continued; move the file or choose another name",
                                   log->path));
    if (strcmp(line, header) != 0)
        return OUTCOME_DONE;
    log->size = ftello(stream);
    for (; fgets(line, sizeof line, stream) && row_stays(line, columns, steps); log->rows++)
        log->size = ftello(stream);
    return OUTCOME_DONE;
}

static Outcome find_rows(Log *log, const Summary *columns, int64_t steps)
{
    FILE *stream = fopen(log->path, "re");
    if (!stream)
        return write_failed(log);
    Outcome outcome = scan_rows(log, stream, columns, steps);
    if (outcome == OUTCOME_DONE && ferror(stream))
        outcome = write_failed(log);
    fclose(stream);
    return outcome;
}

Outcome log_open(Log *log, const char *path, int64_t steps)
{
    *log = (Log){.descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)};
    snprintf(log->path, sizeof log->path, "%s", path);
    log->open = log->descriptor >= 0;
    struct stat file;
    if (!log->open || fstat(log->descriptor, &file) != 0)
        return write_failed(log);
    log->regular = S_ISREG(file.st_mode);

    Summary columns;
    summary_init(&columns);
    if (log->regular && steps > 0)
        REQUIRE(find_rows(log, &columns, steps));
    if (!cut_to_size(log))
        return write_failed(log);
    char header[ROW_SIZE];
    summary_header(&columns, header);
    return log->size > 0 ? OUTCOME_DONE : write_line(log, header);
}

Outcome log_append(Log *log, rubble_sim *sim)
{
    Summary summary;
    char row[ROW_SIZE];
    if (outcome_of(sim, summary_take(sim, &summary)))
        return abandon(log, OUTCOME_FAILED);
    summary_row(&summary, row);
    log->rows++;
    return write_line(log, row);
}

Outcome log_sync(Log *log)
{
    if (log->open && log->regular && fsync(log->descriptor) != 0 && errno != EINVAL)
        return write_failed(log);
    return OUTCOME_DONE;
}

Outcome log_close(Log *log)
{
    return abandon(log, log_sync(log));
}
