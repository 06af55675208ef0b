#include "gravity/accuracy.h"

#include "gravity/probe.h"

// For each order of series: the finest accuracy for which it is the cheapest, and how many times
// that accuracy a pair's estimated error may be.
typedef struct {
    double finest, allowance;
} Recipe;

static const Recipe RECIPES[2][FAR_ORDERS] = {{{1e-2, 1.7}, {3e-4, 4}, {0, 5}},
                                              {{5e-3, 7.5}, {2e-4, 14}, {0, 20}}};

// The allowances are for an accuracy of 1e-3. A finer one has more pairs to share it, by this
// power.
static const double CROWDING = 0.12;
// In 3D, the more grains, the more levels of the tree use their whole allowance.
static const double DEEP_COUNT = 5e4, DEEPENING = 0.2;
// The processor's estimate of a root errs by 3.7e-4 at most, and by far less over many pairs.
static const double ROUGH_ACCURACY = 5e-4, ROUGH_COUNT = 1000;
// The series converge up to an angle of 1, which is where a kept plan ends.
static const double WIDEST_ANGLE = 0.88;
// A plan is kept until its worst pair errs this many times more than a new one would allow.
static const double KEPT_ALLOWANCE = 3;
// Single precision errs in a pull by about this, times the leaves' radii over the pair's distance.
static const double ROUNDING = 1e-6;
// Where pulls cancel to this share, rounding would leave a net force, so near pairs are all
// doubled.
static const double CANCELLING_SHARE = 0.2, LEAST_SHARE = 1e-4;

Accuracy accuracy_for(const Tree *tree, double tolerance)
{
    double share = fmax(probe_field_share(tree), LEAST_SHARE), accuracy = tolerance * share;
    double count = tree->links[0].count;
    const Recipe *recipes = RECIPES[tree->dim - 2];
    int choice = 0;
    while (choice + 1 < FAR_ORDERS && accuracy < recipes[choice].finest)
        choice++;
    double allowance = accuracy * recipes[choice].allowance * pow(accuracy / 1e-3, CROWDING);
    if (tree->dim == 3 && count > DEEP_COUNT)
        allowance *= pow(DEEP_COUNT / count, DEEPENING);
    return (Accuracy){
        .choice = choice,
        .fresh = {allowance, WIDEST_ANGLE},
        .kept = {allowance * KEPT_ALLOWANCE, 1},
        .closest = share < CANCELLING_SHARE ? 1 : ROUNDING / accuracy,
        .rough =
            accuracy >= ROUGH_ACCURACY && tolerance >= 2 * ROUGH_ACCURACY && count >= ROUGH_COUNT,
    };
}
