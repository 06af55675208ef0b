#include "cli/sweep/news.h"

#include <math.h>
#include <stdio.h>

#include "cli/message.h"
#include "cli/signals.h"

static size_t case_count(const News *news)
{
    return news->results->plan->grid.case_count;
}

static size_t missing(const News *news)
{
    return news->results->tally[VERDICT_NONE];
}

static size_t failed(const News *news)
{
    return news->results->tally[VERDICT_FAILED] + news->results->tally[VERDICT_MISHAP];
}

void news_begin(News *news, const Results *results, size_t at_once)
{
    *news = (News){results, results->tally[VERDICT_NONE], progress_start(INFINITY)};
    if (news->to_run == 0)
        say("no case is left to run");
    else
        say("%zu of %zu cases to run, %zu at a time", news->to_run, case_count(news),
            at_once < news->to_run ? at_once : news->to_run);
}

void news_of_case(const News *news, const Report *report)
{
    const Plan *plan = news->results->plan;
    const Grid *grid = &plan->grid;
    char title[MESSAGE_SIZE / 2], path[PATH_MAX];
    size_t length =
        (size_t)snprintf(title, sizeof title, "[%zu/%zu] case %zu",
                         case_count(news) - missing(news), case_count(news), report->index + 1);
    for (size_t a = 0; a < grid->axis_count && length < sizeof title; a++)
        length += (size_t)snprintf(title + length, sizeof title - length, ", %s=%s",
                                   grid->axes[a].key, grid_value(grid, report->index, a));
    if (report->verdict != VERDICT_OK)
        say("%s: failed: %s", title, report->text);
    else if (report->warned)
        say("%s: ok, with warnings in %s", title,
            plan_case_path(plan, report->index, MESSAGES_FILE, path));
    else if (!news->progress.wanted)
        say("%s: ok", title);
}

void news_update(News *news)
{
    if (!progress_is_due(&news->progress) || news->to_run == 0)
        return;
    char note[96];
    snprintf(note, sizeof note, failed(news) ? "%zu of %zu, %zu failed" : "%zu of %zu",
             case_count(news) - missing(news), case_count(news), failed(news));
    progress_draw(&news->progress, 1 - (double)missing(news) / (double)news->to_run, note);
}

void news_end(const News *news)
{
    const Plan *plan = news->results->plan;
    size_t ok = news->results->tally[VERDICT_OK], mishaps = news->results->tally[VERDICT_MISHAP];
    char path[PATH_MAX];
    show_passing_line("");
    if (signal_caught())
        say("stopped by signal %d; the same command does what is missing", signal_caught());
    else if (mishaps)
        say("the same command gives %zu of the failed cases another try", mishaps);
    if (plan->options->json)
        printf("{\"cases\": %zu, \"ok\": %zu, \"failed\": %zu, \"missing\": %zu, \"ran\": %zu}\n",
               case_count(news), ok, failed(news), missing(news), news->to_run - missing(news));
    else
        printf("%s: %zu ok, %zu failed, %zu missing\n", plan_path(plan, RESULTS_FILE, path), ok,
               failed(news), missing(news));
    // A launcher may kill this rank as soon as another has ended.
    fflush(stdout);
}
