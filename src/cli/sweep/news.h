// What a sweep tells its user: progress on standard error, and a summary on standard output.
#ifndef CLI_SWEEP_NEWS_H
#define CLI_SWEEP_NEWS_H

#include "cli/progress.h"
#include "cli/sweep/results.h"

typedef struct {
    const Results *results;
    size_t to_run; // at the start
    Progress progress;
} News;

void news_begin(News *news, const Results *results, size_t at_once);
// The case is among the results already.
void news_of_case(const News *news, const Report *report);
// Does nothing before news_begin().
void news_update(News *news);
void news_end(const News *news);

#endif
