#include "cli/cadence.h"

#include "cli/gauges.h"

// A multiple halfway between two steps goes to the later one, whatever the rounding.
#define TIE_BREAK (1 + 1e-13)

static double multiple_after(double time, double interval)
{
    return (floor(time / (interval * TIE_BREAK)) + 1) * interval * TIE_BREAK;
}

double cadence_next(double interval, rubble_sim *sim)
{
    double time = gauge(sim, "time"), dt = gauge(sim, "dt");
    return interval <= dt ? time : multiple_after(time + dt / 2, interval);
}

bool cadence_hits(double interval, rubble_sim *sim)
{
    double time = gauge(sim, "time"), dt = gauge(sim, "dt");
    return interval <= dt || rubble_reached(sim, multiple_after(time - dt / 2, interval));
}

double cadence_round_interval(double span, double parts)
{
    double longest = span / parts * TIE_BREAK;
    if (!isnormal(longest))
        return 0;
    double decade = pow(10, floor(log10(longest)));
    return decade * (longest >= 5 * decade ? 5 : longest >= 2 * decade ? 2 : 1);
}
