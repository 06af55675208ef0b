#include "support/swarm.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"

const char *const swarm_names[SWARM_SHAPES] = {
    "lattice", "pile",    "cloud", "clumps", "ring", "two piles", "power law",
    "boulder", "escaper", "line",  "shell",  "grid", "sheet"};

static double *numbers(size_t count, double value)
{
    double *values = ALLOCATE(double, count);
    if (!values)
        abort();
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

Swarm swarm_blank(int dim, size_t count)
{
    size_t padded = (count + 7) / 8 * 8;
    Swarm swarm = {.dim = dim == 2 ? 2 : 3, .count = count, .mass = numbers(padded, NAN)};
    for (int axis = 0; axis < 3; axis++) {
        swarm.position[axis] = numbers(padded, NAN);
        swarm.attraction.acceleration[axis] = numbers(count, NAN);
    }
    return swarm;
}

void swarm_destroy(Swarm *swarm)
{
    free(swarm->mass);
    for (int axis = 0; axis < 3; axis++) {
        free(swarm->position[axis]);
        free(swarm->attraction.acceleration[axis]);
    }
}

Masses swarm_masses(const Swarm *swarm)
{
    const double *z = swarm->dim == 3 ? swarm->position[2] : NULL;
    return (Masses){
        swarm->dim, swarm->count, {swarm->position[0], swarm->position[1], z}, swarm->mass};
}

static void put(Swarm *swarm, size_t i, double x, double y, double z, double mass)
{
    swarm->position[0][i] = x;
    swarm->position[1][i] = y;
    swarm->position[2][i] = swarm->dim == 3 ? z : 0;
    swarm->mass[i] = mass;
}

// Hexagonal or face-centred cubic sites inside a ball, up to `end`. Returns where it stopped.
static size_t fill_ball(Swarm *swarm, size_t i, size_t end, double radius, double centre)
{
    int reach = (int)(2 * radius) + 1, layers = swarm->dim == 3 ? reach : 0;
    for (int c = -layers; c <= layers; c++)
        for (int b = -reach; b <= reach; b++)
            for (int a = -reach; a <= reach && i < end; a++) {
                double x = a + (b + c) / 2.0, y = (b + c / 3.0) * sqrt(0.75), z = c * sqrt(2 / 3.0);
                if (x * x + y * y + z * z <= radius * radius)
                    put(swarm, i++, centre + x, y, z, 1);
            }
    return i;
}

// Returns its radius.
static double pack_ball(Swarm *swarm, size_t begin, size_t end, double centre)
{
    double count = (double)(end - begin);
    double radius =
        swarm->dim == 2 ? sqrt(count * sqrt(0.75) / M_PI) : cbrt(count * sqrt(0.5) * 0.75 / M_PI);
    while (fill_ball(swarm, begin, end, radius, centre) < end)
        radius += 0.05;
    return radius;
}

static void shake(Swarm *swarm, Random *random)
{
    for (size_t i = 0; i < swarm->count; i++) {
        for (int axis = 0; axis < swarm->dim; axis++)
            swarm->position[axis][i] += random_between(random, -0.2, 0.2);
        swarm->mass[i] = random_between(random, 0.3, 2);
    }
}

static void make_piles(Swarm *swarm, SwarmShape shape, Random *random)
{
    size_t count = swarm->count, first = shape == SWARM_TWO_PILES ? count / 3 : count;
    double radius = pack_ball(swarm, 0, first, 0);
    pack_ball(swarm, first, count, 1000 * (radius + 1));
    if (shape != SWARM_LATTICE)
        shake(swarm, random);
    if (shape == SWARM_BOULDER)
        put(swarm, count / 2, -radius - 501, 0, 0, 1e9);
    if (shape == SWARM_BOULDER || shape == SWARM_ESCAPER)
        put(swarm, count / 3, 6e6, -8e6, 1e6, 1);
}

// Grains keep to their own sites of a jittered grid, as hard spheres keep apart. Otherwise a few
// close pairs would carry the rms acceleration and hide every error.
static void make_cloud(Swarm *swarm, SwarmShape shape, Random *random)
{
    size_t side = (size_t)ceil(pow((double)swarm->count * 3, 1.0 / swarm->dim));
    size_t sites = side * side * (swarm->dim == 3 ? side : 1), i = 0;
    for (size_t site = 0; i < swarm->count; site++) {
        if (random_between(random, 0, (double)(sites - site)) >= (double)(swarm->count - i))
            continue;
        size_t column = site % side, row = site / side % side, layer = site / side / side;
        put(swarm, i++, (double)column, (double)row, (double)layer, 1);
    }
    shake(swarm, random);
    for (i = 0; i < swarm->count && shape == SWARM_POWER_LAW; i++)
        swarm->mass[i] = 1 / random_between(random, 1e-6, 1);
}

static void make_clumps(Swarm *swarm, Random *random)
{
    double side = 6 * pow((double)swarm->count, 1.0 / swarm->dim);
    for (size_t begin = 0, end = 0; begin < swarm->count; begin = end) {
        end += (size_t)pow((double)swarm->count / 4 + 1, random_between(random, 0, 1));
        end = end < swarm->count ? end : swarm->count;
        pack_ball(swarm, begin, end, 0);
        for (int axis = 0; axis < swarm->dim; axis++) {
            double shift = random_between(random, 0, side);
            for (size_t i = begin; i < end; i++)
                swarm->position[axis][i] += shift;
        }
    }
    shake(swarm, random);
}

static void make_curve(Swarm *swarm, SwarmShape shape, Random *random)
{
    double count = (double)swarm->count;
    for (size_t i = 0; i < swarm->count; i++) {
        double k = (double)i, angle = k * M_PI * (3 - sqrt(5)), share = (k + 0.5) / count;
        double radius = sqrt(count * (2 + share)), z = 0;
        if (shape == SWARM_RING) {
            z = random_between(random, -1, 1);
        } else if (swarm->dim == 3) {
            z = sqrt(count) * (2 * share - 1);
            radius = sqrt(count - z * z);
        } else {
            radius = count;
            angle = 2 * M_PI * share;
        }
        if (shape == SWARM_LINE)
            put(swarm, i, k, 0, 0, 1);
        else
            put(swarm, i, radius * cos(angle), radius * sin(angle), z, 1);
    }
}

static void make_grid(Swarm *swarm, SwarmShape shape)
{
    size_t side =
        (size_t)ceil(pow((double)swarm->count, 1.0 / (swarm->dim - (shape == SWARM_SHEET))));
    side = side > 4 && shape == SWARM_SHEET && swarm->dim == 2 ? 4 : side;
    size_t rows = swarm->dim == 2 ? swarm->count : side;
    for (size_t i = 0; i < swarm->count; i++) {
        size_t column = i % side, row = i / side % rows, layer = i / side / rows;
        put(swarm, i, (double)column, (double)row, (double)layer, 1);
    }
}

Swarm swarm_create(SwarmShape shape, int dim, size_t count, uint64_t seed)
{
    Swarm swarm = swarm_blank(dim, count);
    Random random = random_stream(seed, shape);
    if (shape == SWARM_CLOUD || shape == SWARM_POWER_LAW)
        make_cloud(&swarm, shape, &random);
    else if (shape == SWARM_CLUMPS)
        make_clumps(&swarm, &random);
    else if (shape == SWARM_RING || shape == SWARM_LINE || shape == SWARM_SHELL)
        make_curve(&swarm, shape, &random);
    else if (shape == SWARM_GRID || shape == SWARM_SHEET)
        make_grid(&swarm, shape);
    else
        make_piles(&swarm, shape, &random);
    return swarm;
}

double swarm_exact(const Swarm *swarm, size_t i, double acceleration[3])
{
    double *const *at = swarm->position;
    double ax = 0, ay = 0, az = 0, potential = 0;
    for (size_t j = 0; j < swarm->count; j++) {
        if (j == i)
            continue;
        double x = at[0][j] - at[0][i], y = at[1][j] - at[1][i];
        double z = swarm->dim == 3 ? at[2][j] - at[2][i] : 0;
        double squared = x * x + y * y + z * z;
        double pull = swarm->mass[j] / (squared * sqrt(squared));
        ax += pull * x;
        ay += pull * y;
        az += pull * z;
        potential -= pull * squared;
    }
    acceleration[0] = ax;
    acceleration[1] = ay;
    acceleration[2] = az;
    return potential;
}

bool swarm_same_bits(const Swarm *a, const Swarm *b)
{
    bool same = a->attraction.potential == b->attraction.potential;
    for (int axis = 0; axis < a->dim; axis++)
        for (size_t i = 0; i < a->count; i++)
            same &= a->attraction.acceleration[axis][i] == b->attraction.acceleration[axis][i];
    return same;
}

static double ratio(double part, double whole)
{
    return part == 0 ? 0 : part / whole;
}

static double net_force(const Swarm *swarm)
{
    double net[3] = {0}, total = 0;
    for (size_t i = 0; i < swarm->count; i++) {
        double squared = 0;
        for (int axis = 0; axis < swarm->dim; axis++) {
            double force = swarm->mass[i] * swarm->attraction.acceleration[axis][i];
            net[axis] += force;
            squared += force * force;
        }
        total += sqrt(squared);
    }
    return ratio(hypot(hypot(net[0], net[1]), net[2]), total);
}

SwarmErrors swarm_errors(const Swarm *swarm, double G, size_t samples)
{
    size_t stride = samples >= swarm->count ? 1 : (swarm->count / samples) | 1;
    double wrong = 0, whole = 0, energy = 0;
    for (size_t i = 0; i < swarm->count; i += stride) {
        double exact[3];
        energy += G * swarm->mass[i] * swarm_exact(swarm, i, exact) / 2;
        for (int axis = 0; axis < (swarm->dim == 2 ? 2 : 3); axis++) {
            double miss = swarm->attraction.acceleration[axis][i] - G * exact[axis];
            wrong += miss * miss;
            whole += G * exact[axis] * G * exact[axis];
        }
    }
    double energy_miss = stride == 1 ? fabs(swarm->attraction.potential - energy) : 0;
    return (SwarmErrors){sqrt(ratio(wrong, whole)), ratio(energy_miss, fabs(energy)),
                         net_force(swarm)};
}
