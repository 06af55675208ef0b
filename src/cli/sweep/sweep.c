#include "cli/sweep/sweep.h"

#include "cli/sweep/follower.h"
#include "cli/sweep/leader.h"

Outcome sweep(const Options *options)
{
    Ranks ranks;
    Outcome outcome = ranks_join(&ranks);
    if (outcome == OUTCOME_DONE)
        outcome = ranks.rank == 0 ? lead(options, &ranks) : follow(options, &ranks);
    ranks_leave(&ranks);
    return outcome;
}
