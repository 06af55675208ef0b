#include "gravity/dominant.h"

#include "gravity/newton.h"

// A grain is dominant if it has this share of the mass of all lighter grains.
static const double DOMINANT_SHARE = 0.05;

enum { SMALLEST_CHUNK = 4096, MOST_CHUNKS = 64 };

static Dominant find(const Masses *masses)
{
    // The heaviest, in falling order, and the mass of all others.
    size_t grains[MOST_DOMINANT + 1] = {0};
    double heaviest[MOST_DOMINANT + 1] = {0}, lighter = 0;
    for (size_t i = 0; i < masses->count; i++) {
        double mass = masses->mass[i];
        size_t k = MOST_DOMINANT;
        if (mass <= heaviest[k]) {
            lighter += mass;
            continue;
        }
        lighter += heaviest[k];
        for (; k > 0 && heaviest[k - 1] < mass; k--) {
            heaviest[k] = heaviest[k - 1];
            grains[k] = grains[k - 1];
        }
        heaviest[k] = mass;
        grains[k] = i;
    }
    Dominant dominant = {.count = MOST_DOMINANT};
    for (; dominant.count > 0; dominant.count--) {
        double last = heaviest[dominant.count - 1], next = heaviest[dominant.count];
        lighter += next;
        if (next > 0 && last > next && last >= DOMINANT_SHARE * lighter)
            break;
    }
    dominant.bound = heaviest[dominant.count];
    memcpy(dominant.grains, grains, sizeof dominant.grains);
    return dominant;
}

typedef struct {
    const Masses *masses;
    Attraction *attraction;
    double G, bound;
    size_t grain, chunk_size;
    double reaction[MOST_CHUNKS][3], binding[MOST_CHUNKS];
} Sweep;

// One dominant grain pulls on all others. Only the rest pull back here: its peers have their turn.
INLINE void sweep_in(int dim, Sweep *sweep, size_t chunk)
{
    const Masses *masses = sweep->masses;
    size_t begin = chunk * sweep->chunk_size, end = begin + sweep->chunk_size;
    end = end < masses->count ? end : masses->count;
    double strength = sweep->G * masses->mass[sweep->grain];
    Lanes reaction[3] = {{0}}, binding = {0}, index = {0};
    FOR_LANES (lane)
        index[lane] = (double)begin + lane;
    for (size_t i = begin; i < end; i += LANES, index += LANES) {
        LaneMask counts = (index != (double)sweep->grain) & (index < (double)end);
        Lanes offset[3], squared = {0}, mass = lanes_load(masses->mass + i);
        FOR_AXES (axis, dim) {
            offset[axis] =
                masses->position[axis][sweep->grain] - lanes_load(masses->position[axis] + i);
            squared += offset[axis] * offset[axis];
        }
        Newton law = newton(squared);
        LaneMask light = mass <= sweep->bound;
        binding += lanes_keep(counts, lanes_select(light, mass, mass / 2) * law.binding);
        FOR_AXES (axis, dim) {
            Lanes field = law.pull * offset[axis], pull = lanes_keep(counts, strength * field);
            double *sum = sweep->attraction->acceleration[axis] + i;
            reaction[axis] -= lanes_keep(counts & light, mass * field);
            if (i + LANES <= end)
                lanes_store(sum, lanes_load(sum) + pull);
            else
                for (size_t lane = 0; i + lane < end; lane++)
                    sum[lane] += pull[lane];
        }
    }
    FOR_AXES (axis, dim)
        sweep->reaction[chunk][axis] = sweep->G * lanes_sum(reaction[axis]);
    sweep->binding[chunk] = strength * lanes_sum(binding);
}

static void sweep_chunk(void *context, size_t chunk, int worker)
{
    (void)worker;
    Sweep *sweep = context;
    if (sweep->masses->dim == 2)
        sweep_in(2, sweep, chunk);
    else
        sweep_in(3, sweep, chunk);
}

static void attract(const Dominant *dominant, const Masses *masses, double G, Pool *pool,
                    Attraction *attraction)
{
    Sweep sweep = {.masses = masses, .attraction = attraction, .G = G, .bound = dominant->bound};
    sweep.chunk_size = (masses->count / (MOST_CHUNKS * SMALLEST_CHUNK) + 1) * SMALLEST_CHUNK;
    size_t chunks = (masses->count + sweep.chunk_size - 1) / sweep.chunk_size;
    for (size_t k = 0; k < dominant->count; k++)
        for (int axis = 0; axis < masses->dim; axis++)
            attraction->acceleration[axis][dominant->grains[k]] = 0;
    for (size_t k = 0; k < dominant->count; k++) {
        sweep.grain = dominant->grains[k];
        parallel_for(pool, chunks, sweep_chunk, &sweep);
        for (size_t chunk = 0; chunk < chunks; chunk++) {
            attraction->potential -= sweep.binding[chunk];
            for (int axis = 0; axis < masses->dim; axis++)
                attraction->acceleration[axis][sweep.grain] += sweep.reaction[chunk][axis];
        }
    }
}

const DominantKernels ISA_NAME(fmm_dominant) = {find, attract};
