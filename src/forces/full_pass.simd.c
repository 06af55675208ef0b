// One cell under the full law, with spins, walls and the fields from outside.
#include "forces/full_tile.h"
#include "forces/streams.h"
#include "model/sphere.h"

// A grain meets a wall as it would a fixed sphere this many times its size, which is flat to a part
// in a million, and so walls need no law of their own.
#define WALL_RADII 1048576.0

typedef struct {
    const Pass *pass;
    const Cell *cell;
    const Tile *tile;
    FullContacts contacts;
    const Book *now;
    Book *next;
    size_t read; // how far into `now`; both books are in order of slots
} Work;

// ---- Spins ----

// A component that the dimension lacks is 0.
INLINE Lanes load_or_zero(const Grains *grains, int field, size_t i)
{
    return grains->field[field] ? lanes_load(grains->field[field] + i) : (Lanes){0};
}

INLINE void load_turning(const Pass *pass, size_t i, Turning *turning, Quad *torques)
{
    const Grains *grains = pass->grains;
    const Trial *trial = &pass->trial;
    double lead = trial->ahead > 0 ? trial->bend / trial->ahead : 0;
    Lanes glide[4], rim[4], mass = lanes_load(grains->field[FIELD_MASS] + i);
    Lanes radius = lanes_load(grains->field[FIELD_RADIUS] + i);
    FOR_AXES (axis, 3) {
        glide[axis] = load_or_zero(grains, FIELD_VX + axis, i) +
                      lead * load_or_zero(grains, (int)trial->bent_by + axis, i);
        rim[axis] = radius * (load_or_zero(grains, FIELD_WX + axis, i) +
                              lead * load_or_zero(grains, (int)trial->bent_by + ANGULAR + axis, i));
    }
    glide[3] = lanes_keep(free_lanes(grains->field[FIELD_FIXED], mass, i), 1 / mass);
    rim[3] = lanes_keep(radius > 0, 1 / radius);
    Quad glides[LANES], rims[LANES], nothing = {0};
    lanes_to_quads(glide, glides);
    lanes_to_quads(rim, rims);
    FOR_LANES (lane) {
        quad_copy(&turning[lane].glide, &glides[lane]);
        quad_copy(&turning[lane].rim, &rims[lane]);
        quad_copy(&torques[lane], &nothing);
    }
}

INLINE void prefetch_spins(const Grains *grains, int first, size_t i)
{
    for (int axis = grains->dim == 2 ? 2 : 0; axis < 3; axis++)
        __builtin_prefetch(grains->field[first + axis] + i);
}

INLINE void prefetch_turning(const Pass *pass, size_t i)
{
    __builtin_prefetch(pass->grains->field[FIELD_MASS] + i);
    prefetch_spins(pass->grains, FIELD_WX, i);
    prefetch_spins(pass->grains, (int)pass->trial.bent_by + ANGULAR, i);
}

static void load_turnings(const Pass *pass, const Cell *cell, const Tile *tile)
{
    Turning *turning = tile->turning;
    size_t blocks = cell->blocks + cell->halo_count;
    for (size_t block = 0, place = 0; block < blocks; block++) {
        if (block + LOOKAHEAD < blocks)
            prefetch_turning(pass, cell_block(cell, block + LOOKAHEAD) * GRAIN_BLOCK);
        for (size_t n = 0; n < GRAIN_BLOCK; n += LANES, place += LANES)
            load_turning(pass, cell_block(cell, block) * GRAIN_BLOCK + n, turning + place,
                         (Quad *)tile->torques + place);
    }
    turning[cell_spare_place(cell)] = (Turning){0};
    QUAD_AT(turning[cell_spare_place(cell)].rim, 3) = 1;
}

// The last component of a torque's record is the spin-up's angular acceleration.
static void finish_spins(const Pass *pass, const Cell *cell, const Quad *torques, Tally *tally)
{
    double *const *field = pass->grains->field;
    const Trial *trial = &pass->trial;
    Lanes twice_kinetic = {0}, gain = {0}, drive = {0};
    size_t first = cell->first_block * GRAIN_BLOCK, count = cell->blocks * GRAIN_BLOCK;
    for (size_t n = 0, i = first; n < count; n += LANES, i += LANES) {
        Lanes torque[4], radius = lanes_load(field[FIELD_RADIUS] + i);
        quads_to_lanes(torques + n, torque);
        if (n % GRAIN_BLOCK == 0) {
            prefetch_spins(pass->grains, FIELD_NEXT_WX, i + LOOKAHEAD * GRAIN_BLOCK);
            prefetch_spins(pass->grains, FIELD_NEXT_AWX, i + LOOKAHEAD * GRAIN_BLOCK);
        }
        Lanes inertia = SPHERE_INERTIA * lanes_load(field[FIELD_MASS] + i) * radius * radius;
        LaneMask free = free_lanes(field[FIELD_FIXED], inertia, i);
        Lanes inverse = lanes_keep(free, 1 / inertia);
        for (int axis = pass->grains->dim == 2 ? 2 : 0; axis < 3; axis++) {
            Lanes driven = axis == 2 ? lanes_keep(free, torque[3]) : (Lanes){0};
            torque[axis] *= radius;
            Lanes rate = torque[axis] * inverse + driven;
            if (pass->loaded)
                rate += lanes_load(field[FIELD_LOAD_WX + axis] + i) * inverse;
            Lanes before = lanes_load(field[trial->pushed_by + ANGULAR + axis] + i);
            Lanes spin = lanes_load(field[FIELD_WX + axis] + i) + trial->push * before +
                         trial->correction * (rate - before);
            lanes_store(field[FIELD_NEXT_AWX + axis] + i, rate);
            lanes_store(field[FIELD_NEXT_WX + axis] + i, spin);
            twice_kinetic += inertia * spin * spin;
            gain += torque[axis] * spin;
            drive += inertia * driven * spin;
        }
    }
    tally->kinetic += lanes_sum(twice_kinetic) / 2;
    tally->loss -= lanes_sum(gain);
    tally->drive += lanes_sum(drive);
}

// ---- Contacts ----

// Finds a contact's entry in the old book, or -1, and writes its tag in the new one.
INLINE int64_t carry_tag(Work *work, Pair pair, uint32_t slot, uint32_t wall_rank)
{
    const Book *now = work->now;
    Tag *tag = &work->next->tags[work->next->count++];
    while (work->read < now->count && now->tags[work->read].slot < slot)
        work->read++;
    if (work->read < now->count && now->tags[work->read].slot == slot) {
        *tag = now->tags[work->read];
        return (int64_t)work->read++;
    }
    const double *rank = work->pass->grains->field[FIELD_RANK];
    *tag = (Tag){(uint32_t)rank[cell_grain(work->cell, pair.first)],
                 wall_rank ? wall_rank : (uint32_t)rank[cell_grain(work->cell, pair.second)], slot};
    return -1;
}

enum { BATCH_SIZE = FULL_BATCH * LANES };

INLINE void prefetch_column(const Column *column, size_t first)
{
    for (size_t entry = first; entry < first + BATCH_SIZE; entry += 8)
        FOR_AXES (axis, 3)
            __builtin_prefetch(column->at[axis] + entry);
}

// Presses a padded list. Unless it is the standing one, its slots are in the tile's, counted from
// `first_slot`. `wall_rank` is 0 for pairs of grains.
INLINE void press_list(Work *work, const Pairs *pairs, bool standing, size_t first_slot,
                       uint32_t wall_rank, int dim)
{
    // Copies, so that stores to the tile cannot be thought to change them.
    FullContacts contacts = work->contacts;
    Book now = *work->now, next = *work->next;
    for (size_t start = 0; start < pairs->count; start += BATCH_SIZE) {
        int64_t old[BATCH_SIZE + LANES];
        size_t size = pairs->count - start < BATCH_SIZE ? pairs->count - start : BATCH_SIZE;
        Entries entries = {standing ? NULL : old, standing ? start : work->next->count, &now,
                           &next};
        if (standing && next.slid) {
            prefetch_column(&now.slip, start + BATCH_SIZE);
            prefetch_column(&next.slip, start + BATCH_SIZE);
        }
        for (size_t p = 0; !standing && p < size; p++)
            old[p] = carry_tag(work, pairs->at[start + p],
                               (uint32_t)first_slot + work->tile->slots[start + p], wall_rank);
        FOR_LANES (lane)
            old[size + (size_t)lane] = -1;
        press_batch(&contacts, pairs->at + start, (size + LANES - 1) / LANES, entries,
                    wall_rank != 0, dim);
    }
    work->contacts = contacts;
}

static void press_standing(Work *work, int dim)
{
    work->next->count = work->read = work->now->standing;
    work->next->slid = work->pass->law.friction > 0;
    work->next->rolled = resists_turning(&work->pass->law);
    if (dim == 2)
        press_list(work, &work->cell->near, true, 0, 0, 2);
    else
        press_list(work, &work->cell->near, true, 0, 0, 3);
}

// False without memory.
static bool press_touching(Work *work, Pairs *touching, size_t first_slot, uint32_t wall_rank,
                           int dim)
{
    if (!book_reserve(work->next, work->next->count + touching->count))
        return false;
    pairs_pad(touching, work->cell);
    if (dim == 2)
        press_list(work, touching, false, first_slot, wall_rank, 2);
    else
        press_list(work, touching, false, first_slot, wall_rank, 3);
    return true;
}

static Vector vector_in(const Quad *quad)
{
    return (Vector){{QUAD_AT(*quad, 0), QUAD_AT(*quad, 1), QUAD_AT(*quad, 2)}};
}

// Pairs each grain that touches the wall with a sphere of its own, in the places after the spare.
static void touch_wall(const Work *work, const Wall *wall, Pairs *touching, int dim)
{
    Motion *motion = work->tile->motion;
    Turning *turning = work->tile->turning;
    touching->count = 0;
    for (uint32_t place = 0; place < work->contacts.own_places; place++) {
        Vector position = vector_in(&motion[place].place);
        double radius = QUAD_AT(motion[place].place, 3), height = height_above(wall, position);
        if (!(height < radius) || radius == 0)
            continue;
        uint32_t ghost = cell_spare_place(work->cell) + 1 + (uint32_t)touching->count;
        Vector centre = vector_add(position, -height - WALL_RADII * radius, wall->normal);
        motion[ghost] = (Motion){0};
        turning[ghost] = (Turning){0};
        FOR_AXES (axis, dim)
            QUAD_AT(motion[ghost].place, axis) = centre.at[axis];
        QUAD_AT(motion[ghost].place, 3) = WALL_RADII * radius;
        QUAD_AT(turning[ghost].rim, 3) = 1 / (WALL_RADII * radius);
        work->tile->slots[touching->count] = place;
        touching->at[touching->count++] = (Pair){place, ghost};
    }
}

INLINE bool press_all(Work *work, int dim)
{
    const Cell *cell = work->cell;
    const Surroundings *surroundings = work->pass->surroundings;
    Pairs touching = {.at = work->tile->touching};
    press_standing(work, dim);
    sift(work->tile->motion, &cell->far, &touching, work->tile->slots, dim);
    bool fed = press_touching(work, &touching, cell->near.count, 0, dim);
    for (uint32_t w = 0; fed && w < surroundings->wall_count; w++) {
        touch_wall(work, &surroundings->walls[w], &touching, dim);
        fed = press_touching(work, &touching, wall_slot(cell, w, 0), WALL_RANK - w, dim);
    }
    return fed;
}

// ---- Fields from outside ----

static void apply_fields(const Pass *pass, const Cell *cell, const Tile *tile, Tally *tally,
                         int dim)
{
    const Surroundings *around = pass->surroundings;
    const Motion *motion = tile->motion;
    const double *mass = pass->grains->field[FIELD_MASS] + cell->first_block * GRAIN_BLOCK;
    for (size_t place = 0; place < cell->blocks * GRAIN_BLOCK && mass[place] > 0; place++) {
        Vector position = vector_in(&motion[place].place);
        Vector offset = vector_subtract(position, pass->hub);
        tally->lifted -= mass[place] * vector_dot(around->gravity, position);
        tally->drive += mass[place] * vector_dot(pass->quake, vector_in(&motion[place].velocity));
        if (around->spin_up == 0 || vector_dot(offset, offset) >= around->reach * around->reach)
            continue;
        Vector push = vector_cross((Vector){{0, 0, mass[place] * around->spin_up}}, offset);
        tally->drive += vector_dot(push, vector_in(&motion[place].velocity));
        QUAD_AT(((Quad *)tile->torques)[place], 3) = around->spin_up;
        FOR_AXES (axis, dim)
            QUAD_AT(((Quad *)tile->sums)[place * SUM_QUADS(dim)], axis) += push.at[axis];
    }
}

INLINE void apply_loads(const Grains *grains, const Cell *cell, Quad *sums, int dim)
{
    size_t first = cell->first_block * GRAIN_BLOCK;
    for (size_t place = 0; place < cell->blocks * GRAIN_BLOCK; place++)
        FOR_AXES (axis, dim)
            QUAD_AT(sums[place * SUM_QUADS(dim)], axis) +=
                grains->field[FIELD_LOAD_X + axis][first + place];
}

INLINE Tally evaluate_in(Work *work, int dim)
{
    const Pass *pass = work->pass;
    const Cell *cell = work->cell;
    const Tile *tile = work->tile;
    Streams streams = open_streams(pass, dim);
    Tally tally = {.strayed = !load_tile(&streams, pass, cell, tile, dim)};
    if (tally.strayed)
        return tally;
    load_turnings(pass, cell, tile);
    tally.starved = !press_all(work, dim);
    tally.gripped = lanes_sum(work->contacts.gripped);
    tally.elastic = lanes_sum(work->contacts.elastic) + tally.gripped;
    if (has_fields(pass->surroundings))
        apply_fields(pass, cell, tile, &tally, dim);
    if (pass->loaded)
        apply_loads(pass->grains, cell, tile->sums, dim);
    apply_pull(&pass->pull, cell, tile->sums, dim);
    Vector uniform = vector_add(pass->surroundings->gravity, 1, pass->quake);
    finish(&streams, pass->gravity_age, &uniform, pass->grains->field[FIELD_FIXED], cell,
           tile->sums, &tally, dim);
    finish_spins(pass, cell, tile->torques, &tally);
    return tally;
}

static Tally evaluate(const Pass *pass, const Cell *cell, const Tile *tile, const Book *now,
                      Book *next)
{
    // A copy of the book, since neighbouring cells' books share cache lines.
    Book written = *next;
    Work work = {pass, cell, tile, .now = now, .next = &written};
    work.contacts = (FullContacts){.motion = tile->motion,
                                   .turning = tile->turning,
                                   .sums = tile->sums,
                                   .torques = tile->torques,
                                   .own_places = (uint32_t)(cell->blocks * GRAIN_BLOCK),
                                   .law = pass->law,
                                   .elapsed = pass->trial.ahead,
                                   .reports = pass->reports};
    if (pass->warms) {
        work.contacts.losses =
            pass->grains->field[FIELD_NEXT_LOSS] + cell->first_block * GRAIN_BLOCK;
        memset(work.contacts.losses, 0, work.contacts.own_places * sizeof(double));
    }
    Tally tally = pass->grains->dim == 2 ? evaluate_in(&work, 2) : evaluate_in(&work, 3);
    *next = written;
    return tally;
}

const FullKernels ISA_NAME(full_kernels) = {evaluate};
