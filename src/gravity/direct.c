// Each pair is summed once, for both of its grains. The grains are cut into blocks, which meet as
// in a tournament: in round r, block a meets block b where a + b = r (mod blocks). No block plays
// twice in a round, so each has one writer, and the order of the sums is fixed by the count alone.
#include "gravity/direct.h"

#include <string.h>

#include "gravity/pairs.h"

enum { SMALLEST_BLOCK = 128, MOST_BLOCKS = 64 };

typedef struct {
    const Masses *masses;
    double G;
    const PairKernel *kernel;
    Attraction *attraction;
    size_t block_size, blocks, round;
    double energy[MOST_BLOCKS];
} Tournament;

static GrainRange block_range(const Tournament *tournament, size_t block)
{
    size_t begin = block * tournament->block_size, end = begin + tournament->block_size;
    size_t count = tournament->masses->count;
    return (GrainRange){begin, end < count ? end : count};
}

static void play_match(void *context, size_t block, int worker)
{
    (void)worker;
    Tournament *tournament = context;
    size_t rival = (tournament->round + tournament->blocks - block) % tournament->blocks;
    if (block <= rival)
        tournament->energy[block] += tournament->kernel->attract(
            tournament->masses, tournament->G, block_range(tournament, block),
            block_range(tournament, rival), tournament->attraction->acceleration);
}

Status direct_attract(const Masses *masses, double G, Isa isa, Pool *pool, Attraction *attraction,
                      Error *error)
{
    (void)error;
    size_t count = masses->count;
    Tournament tournament = {
        .masses = masses, .G = G, .kernel = ISA_PICK(isa, gravity_pairs), .attraction = attraction};
    tournament.block_size = (count / (MOST_BLOCKS * SMALLEST_BLOCK) + 1) * SMALLEST_BLOCK;
    tournament.blocks = (count + tournament.block_size - 1) / tournament.block_size;
    for (int axis = 0; axis < masses->dim && count > 0; axis++)
        memset(attraction->acceleration[axis], 0, count * sizeof(double));

    for (; tournament.round < tournament.blocks; tournament.round++)
        parallel_for(pool, tournament.blocks, play_match, &tournament);

    attraction->potential = 0;
    for (size_t block = 0; block < tournament.blocks; block++)
        attraction->potential += tournament.energy[block];
    return RUBBLE_OK;
}
