#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/gauges.h"
#include "cli/message.h"

static const double DRAW_SECONDS = 0.1;
static const char FULL_BAR[] = "==============================";

Progress progress_start(double pace_seconds)
{
    const char *terminal = getenv("TERM");
    double now = real_seconds();
    return (Progress){.wanted = isatty(STDERR_FILENO) && !(terminal && !strcmp(terminal, "dumb")),
                      .pace_seconds = pace_seconds,
                      .next_draw = now + DRAW_SECONDS,
                      .older = {now, 0},
                      .newer = {now, 0}};
}

static void write_duration(double seconds, char *text, size_t size)
{
    if (!isfinite(seconds))
        snprintf(text, size, "?");
    else if (seconds < 100)
        snprintf(text, size, "%.0f s", ceil(seconds));
    else if (seconds < 100 * 60)
        snprintf(text, size, "%.0f min", seconds / 60);
    else if (seconds < 48 * 3600)
        snprintf(text, size, "%.1f h", seconds / 3600);
    else
        snprintf(text, size, "%.3g days", seconds / (24 * 3600));
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool progress_is_due(const Progress *progress)
{
    return progress->wanted && real_seconds() >= progress->next_draw;
}

void progress_draw(Progress *progress, double share, const char *note)
{
    double now = real_seconds();
    progress->next_draw = now + DRAW_SECONDS;
    if (now > progress->newer.seconds + progress->pace_seconds) {
        progress->older = progress->newer;
        progress->newer.seconds = now;
        progress->newer.share = share;
    }
    char left[32], line[160];
    write_duration((1 - share) * (now - progress->older.seconds) / (share - progress->older.share),
                   left, sizeof left);
    int columns = terminal_columns(), width = columns < 80 ? columns / 4 : (int)strlen(FULL_BAR);
    snprintf(line, sizeof line, "[%-*.*s] %3.0f%%  %s left  %s", width, (int)(share * width),
             FULL_BAR, floor(100 * share), left, note);
    // A line that wraps could not be replaced.
    if (columns <= (int)sizeof line)
        line[columns - 1] = '\0';
    show_passing_line(line);
}
