#include "support/multipole.h"

#include "support/check.h"

Fmm *multipole_plan(const Swarm *swarm, double tolerance, Isa isa, Pool *pool)
{
    Fmm *fmm = fmm_create();
    Masses masses = swarm_masses(swarm);
    Error error;
    assert_non_null(fmm);
    assert_int_equal(fmm_plan(fmm, &masses, tolerance, isa, pool, &error), RUBBLE_OK);
    return fmm;
}

bool multipole_attract(Fmm *fmm, Swarm *swarm, double G, Pool *pool)
{
    Masses masses = swarm_masses(swarm);
    Error error;
    bool stale = true;
    assert_int_equal(fmm_attract(fmm, &masses, G, pool, &swarm->attraction, &stale, &error),
                     RUBBLE_OK);
    return !stale;
}

SwarmErrors multipole_errors(Swarm *swarm, double G, double tolerance, Isa isa, size_t samples)
{
    Fmm *fmm = multipole_plan(swarm, tolerance, isa, NULL);
    assert_true(multipole_attract(fmm, swarm, G, NULL));
    fmm_destroy(fmm);
    return swarm_errors(swarm, G, samples);
}
