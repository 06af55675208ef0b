#include "viewer/run/history.h"

#include <stdio.h>
#include <string.h>

static void thin(History *history)
{
    history->count /= 2;
    for (size_t index = 1; index < history->count; index++)
        history->samples[index] = history->samples[2 * index];
    double span = history->samples[history->count - 1].time - history->samples[0].time;
    history->spacing = span / history->count;
}

void history_add(History *history, const Readings *readings, double twin_error)
{
    double time = readings->of[READ_TIME];
    if (history->count && time <= history->samples[history->count - 1].time + history->spacing)
        return;
    if (history->count == HISTORY_SAMPLES)
        thin(history);
    Sample *sample = &history->samples[history->count++];
    sample->time = time;
    memcpy(sample->of, &readings->of[READ_KINETIC], SERIES_TWIN_ERROR * sizeof(double));
    sample->of[SERIES_TWIN_ERROR] = twin_error;
}

void history_drop_after(History *history, double time)
{
    if (!history->count || history->samples[history->count - 1].time <= time)
        return;
    while (history->count && history->samples[history->count - 1].time > time)
        history->count--;
    history->spacing = 0;
}

void history_read_marks(History *history, rubble_sim *sim)
{
    // Dragging a slider makes a change every frame, and they would merge into a wall.
    double apart = history->count ? history->samples[history->count - 1].time / HISTORY_MARKS : 0;
    double time;
    const char *key;
    history->mark_count = 0;
    for (size_t index = 0; (key = rubble_change(sim, index, &time)); index++) {
        if (!strncmp(key, "view.", 5) || !strcmp(key, "hand.target"))
            continue;
        size_t count = history->mark_count;
        if (count == HISTORY_MARKS || (count && time <= history->marks[count - 1].time + apart))
            continue;
        Mark *mark = &history->marks[history->mark_count++];
        mark->time = time;
        snprintf(mark->name, sizeof mark->name, "%s", strrchr(key, '.') + 1);
    }
}
