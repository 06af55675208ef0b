#include "space/vicinity.h"

#include <stdatomic.h>

#include "base/memory.h"
#include "space/box_tree.h"

// These only steer the speed.
#define SHORTEST_LEASH 0.05 // of the reach
#define USUAL_LEASH 0.25    // of the mean reach, which is what the mean pace covers
#define LONGEST_HORIZON 64.0

// Lists longer than this for each grain, beyond a fixed allowance, are taken for a mistake.
enum { MOST_NEIGHBOURS = 1000, SPARE_NEIGHBOURS = 1 << 26, SHORT_LIST = 48 };

void vicinity_free(Vicinity *vicinity)
{
    for (size_t p = 0; p < vicinity->patch_count; p++)
        free(vicinity->patches[p].near);
    free(vicinity->patches);
    grains_free(&vicinity->listed);
    *vicinity = (Vicinity){0};
}

// Two grains are within the cutoff when their reaches meet.
static double reach_of(const Scope *scope, const Grains *grains, size_t i)
{
    return scope->cutoff / 2 + (scope->from_surfaces ? grains->field[FIELD_RADIUS][i] : 0);
}

// ---- Whether the lists hold ----

typedef struct {
    const Vicinity *vicinity;
    const Grains *grains;
    Vector drifted;
    atomic_bool stale;
} Check;

static void check_patch(void *context, Slice slice)
{
    Check *check = context;
    const Grains *grains = check->grains, *listed = &check->vicinity->listed;
    bool holds = true;
    for (size_t i = slice.first; i < slice.end; i++) {
        Vector anchor = vector_add(grains_get(listed, FIELD_ANCHOR_X, i), 1, check->drifted);
        Vector moved = vector_subtract(grains_get(grains, FIELD_NEXT_X, i), anchor);
        double leash = listed->field[FIELD_LEASH][i];
        holds &= vector_dot(moved, moved) <= leash * leash;
        holds &= listed->field[FIELD_RANK][i] == grains->field[FIELD_RANK][i];
        holds &= listed->field[FIELD_RADIUS][i] == reach_of(&check->vicinity->scope, grains, i);
    }
    if (!holds)
        atomic_store(&check->stale, true);
}

static bool lists_hold(const Vicinity *vicinity, const Grains *grains, double time, Pool *pool)
{
    if (vicinity->listed.count != grains->count)
        return false;
    Check check = {vicinity, grains, vector_scale(time - vicinity->time, vicinity->drift), false};
    parallel_range(pool, grains->count, PATCH_GRAINS, check_patch, &check);
    return !atomic_load(&check.stale);
}

// ---- Anchors ----

// As with the contacts' lists, a fast grain gets a long leash, and a slow one the mean pace too.
static void choose_leashes(Vicinity *vicinity, const Grains *grains, double dt)
{
    Grains *listed = &vicinity->listed;
    double *leash = listed->field[FIELD_LEASH], count = (double)grains->count;
    vicinity->drift = (Vector){0};
    for (size_t i = 0; i < grains->count; i++)
        vicinity->drift = vector_add(vicinity->drift, 1 / count, grains_get(grains, FIELD_VX, i));
    for (size_t i = 0; i < grains->count; i++)
        leash[i] =
            dt * vector_length(vector_subtract(grains_get(grains, FIELD_VX, i), vicinity->drift));
    double pace = grains_total(listed, FIELD_LEASH) / count, roominess = 0;
    // The harmonic mean, which a boulder does not raise.
    for (size_t i = 0; i < grains->count; i++)
        roominess += 1 / listed->field[FIELD_RADIUS][i];
    double horizon = fmin(USUAL_LEASH * count / roominess / (2 * pace), LONGEST_HORIZON);
    for (size_t i = 0; i < grains->count; i++)
        leash[i] = SHORTEST_LEASH * listed->field[FIELD_RADIUS][i] + horizon * (leash[i] + pace);
}

static Status set_anchors(Vicinity *vicinity, const Grains *grains, Error *error)
{
    static const Field scalars[] = {FIELD_RADIUS, FIELD_LEASH, FIELD_RANK};
    Grains *listed = &vicinity->listed;
    if (listed->count != grains->count) {
        Scope scope = vicinity->scope;
        size_t patches = range_tasks(grains->count, PATCH_GRAINS);
        vicinity_free(vicinity);
        *vicinity = (Vicinity){ALLOCATE(Patch, patches), .scope = scope, .listed.dim = grains->dim};
        if (!vicinity->patches)
            return NO_MEMORY(error);
        vicinity->patch_count = patches;
        TRY(grains_reserve(listed, grains->count, error));
        listed->count = grains->count;
    }
    TRY(grains_add_vector(listed, FIELD_ANCHOR_X, error));
    for (size_t f = 0; f < COUNT_OF(scalars); f++)
        TRY(grains_add_field(listed, scalars[f], error));
    for (size_t i = 0; i < grains->count; i++) {
        grains_put(listed, FIELD_ANCHOR_X, i, grains_get(grains, FIELD_NEXT_X, i));
        listed->field[FIELD_RADIUS][i] = reach_of(&vicinity->scope, grains, i);
        listed->field[FIELD_RANK][i] = grains->field[FIELD_RANK][i];
    }
    return RUBBLE_OK;
}

// ---- The search ----

typedef struct {
    Vicinity *vicinity;
    const Grains *grains;
    BoxTree tree;
    size_t most;
    atomic_size_t total;
    atomic_bool starved;
} Search;

// One grain's neighbours as they are found, each a rank above an index, so that they sort by rank.
typedef struct {
    uint64_t *at;
    size_t count, capacity;
} Finds;

static bool box_meets(const Box *box, Vector centre, double reach, int dim)
{
    bool meets = true;
    for (int axis = 0; axis < dim; axis++)
        meets &=
            centre.at[axis] + reach >= box->low[axis] && centre.at[axis] - reach <= box->high[axis];
    return meets;
}

static double listed_reach(const Grains *listed, size_t i)
{
    return REACH(listed->field[FIELD_RADIUS][i], listed->field[FIELD_LEASH][i]);
}

static bool are_related(const Search *search, size_t i, size_t j)
{
    const Sides *sides = search->vicinity->scope.sides;
    return !sides || relations_between(sides_of(sides, search->grains, i),
                                       sides_of(sides, search->grains, j));
}

static bool search_block(const Search *search, size_t i, size_t block, Finds *finds)
{
    const Grains *listed = &search->vicinity->listed;
    Vector centre = grains_get(listed, FIELD_ANCHOR_X, i);
    double reach = listed_reach(listed, i);
    if (!RESERVE(finds->at, finds->capacity, finds->count + GRAIN_BLOCK))
        return false;
    for (size_t j = block * GRAIN_BLOCK; j < (block + 1) * GRAIN_BLOCK && j < listed->count; j++) {
        Vector apart = vector_subtract(grains_get(listed, FIELD_ANCHOR_X, j), centre);
        double both = reach + listed_reach(listed, j);
        if (vector_dot(apart, apart) <= both * both && j != i && are_related(search, i, j))
            finds->at[finds->count++] = (uint64_t)listed->field[FIELD_RANK][j] << 32 | j;
    }
    return true;
}

// False without memory.
static bool search_tree(const Search *search, size_t i, Finds *finds)
{
    const Grains *listed = &search->vicinity->listed;
    const BoxTree *tree = &search->tree;
    Vector centre = grains_get(listed, FIELD_ANCHOR_X, i);
    double reach = listed_reach(listed, i);
    size_t first_leaf = (size_t)1 << tree->depth, node = 1;
    do {
        bool meets = box_meets(&tree->boxes[node], centre, reach, listed->dim);
        if (meets && node < first_leaf) {
            node *= 2;
            continue;
        }
        if (meets &&
            !search_block(search, i, node_first_block(tree->blocks, tree->depth, node - first_leaf),
                          finds))
            return false;
        // On to the next sibling of this node or of an ancestor; past the last, the root again.
        node = (node + 1) >> __builtin_ctzll(node + 1);
    } while (node > 1);
    return true;
}

static int compare_finds(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return left < right ? -1 : left > right;
}

static void sort_finds(Finds *finds)
{
    if (finds->count > SHORT_LIST) {
        qsort(finds->at, finds->count, sizeof *finds->at, compare_finds);
        return;
    }
    for (size_t n = 1; n < finds->count; n++) {
        uint64_t find = finds->at[n];
        size_t place = n;
        for (; place > 0 && finds->at[place - 1] > find; place--)
            finds->at[place] = finds->at[place - 1];
        finds->at[place] = find;
    }
}

static bool takes_part(const Search *search, size_t i)
{
    const Sides *sides = search->vicinity->scope.sides;
    return !sides ||
           relations_between(sides_of(sides, search->grains, i), (Sides){UINT64_MAX, UINT64_MAX});
}

static bool list_grain(const Search *search, size_t i, Patch *patch, Finds *finds)
{
    size_t *start = patch->start + i % PATCH_GRAINS;
    finds->count = 0;
    if (takes_part(search, i) && !search_tree(search, i, finds))
        return false;
    sort_finds(finds);
    start[1] = start[0] + finds->count;
    if (!RESERVE(patch->near, patch->capacity, start[1] + 1))
        return false;
    for (size_t n = 0; n < finds->count; n++)
        patch->near[start[0] + n] = (uint32_t)finds->at[n];
    return true;
}

static void list_patch(void *context, Slice slice)
{
    Search *search = context;
    Finds finds = {0};
    size_t found = 0;
    bool fed = true;
    for (size_t i = slice.first; i < slice.end && fed; i++) {
        if (found + atomic_load_explicit(&search->total, memory_order_relaxed) > search->most)
            break;
        fed = list_grain(search, i, &search->vicinity->patches[slice.task], &finds);
        found += finds.count;
    }
    free(finds.at);
    atomic_fetch_add(&search->total, found);
    if (!fed)
        atomic_store(&search->starved, true);
}

static Status relist(Vicinity *vicinity, const Grains *grains, double dt, Pool *pool, Error *error)
{
    TRY(set_anchors(vicinity, grains, error));
    choose_leashes(vicinity, grains, dt);
    size_t usual = SPARE_NEIGHBOURS + MOST_NEIGHBOURS * grains->count;
    size_t fitting = memory_limit() / (4 * sizeof(uint32_t));
    Search search = {vicinity, grains, .most = usual < fitting ? usual : fitting};
    TRY(box_tree_build(&vicinity->listed, pool, &search.tree, error));
    parallel_range(pool, grains->count, PATCH_GRAINS, list_patch, &search);
    free(search.tree.boxes);
    if (atomic_load(&search.total) > search.most)
        return FAIL(error, RUBBLE_NO_MEMORY,
                    "space.cutoff = %g gives each grain over %zu neighbours, which are too many "
                    "to list; shorten it",
                    vicinity->scope.cutoff, search.most / grains->count);
    return atomic_load(&search.starved) ? NO_MEMORY(error) : RUBBLE_OK;
}

Status vicinity_update(Vicinity *vicinity, const Grains *grains, Scope scope, double time,
                       double dt, Pool *pool, Error *error)
{
    vicinity->scope = scope;
    if (lists_hold(vicinity, grains, time, pool))
        return RUBBLE_OK;
    Status status = relist(vicinity, grains, dt, pool, error);
    vicinity->time = time;
    if (status != RUBBLE_OK)
        vicinity_free(vicinity);
    return status;
}
