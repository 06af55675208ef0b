#include "gravity/tree.h"

#include <string.h>

#include "base/memory.h"

// Groups are small enough to stay in cache and to share out evenly, and no smaller.
enum { SMALLEST_GROUP = 512, LARGEST_GROUP = 4096, GROUPS_WANTED = 16 };
// Lighter grains, in the tree's unit, would vanish from single precision and leave no centre.
static const double LIGHTEST = 1e-20;

typedef struct {
    Tree *tree;
    Splitter splitter;
    uint32_t group_size;
    size_t level; // the first node of the top's level that is being split
} Builder;

bool block_fit(Block *block, size_t size)
{
    if (size <= block->size)
        return true;
    // The next plan will differ a little.
    const size_t most_spare = 1 << 18;
    size_t ample = size + (size / 8 < most_spare ? size / 8 : most_spare);
    free(block->bytes);
    block->bytes = allocate(ample, 1);
    block->size = block->bytes ? ample : 0;
    return block->bytes != NULL;
}

static Group *add_group(Tree *tree, uint32_t root)
{
    size_t known = tree->group_capacity;
    if (!RESERVE(tree->groups, tree->group_capacity, tree->group_count + 1))
        return NULL;
    memset(tree->groups + known, 0, (tree->group_capacity - known) * sizeof(Group));
    Group *group = &tree->groups[tree->group_count++];
    group->root = root;
    group->node_count = 0;
    group->failed = false;
    return group;
}

static bool plant_root(Builder *builder, double heaviest)
{
    Tree *tree = builder->tree;
    const Masses *masses = builder->splitter.masses;
    tree->group_count = 0;
    Group *top = add_group(tree, 0);
    if (!top || !RESERVE(top->nodes, top->node_capacity, 1) ||
        !block_fit(&tree->scratch, 2 * masses->count * sizeof(Point)))
        return false;
    Point *points = tree->scratch.bytes;
    builder->splitter.points[0] = points;
    builder->splitter.points[1] = points + masses->count;

    Node root = {0};
    double total = 0;
    for (uint32_t i = 0; i < masses->count; i++)
        if (masses->mass[i] <= heaviest) {
            points[root.count++] = (Point){.grain = i};
            total += masses->mass[i];
        }
    tree->mass_unit = total / root.count;
    split_focus(&builder->splitter, &root);
    top->nodes[top->node_count++] = root;

    uint32_t size = root.count / GROUPS_WANTED;
    builder->group_size = size < SMALLEST_GROUP  ? SMALLEST_GROUP
                          : size > LARGEST_GROUP ? LARGEST_GROUP
                                                 : size;
    return true;
}

static void split_top_node(void *context, size_t chunk, int worker)
{
    (void)worker;
    const Builder *builder = context;
    Node *nodes = builder->tree->groups[0].nodes, node = nodes[builder->level + chunk];
    if (node.child)
        split_node(&builder->splitter, node, &nodes[node.child]);
}

// A level at a time, so that threads can share each.
static bool grow_top(Builder *builder, Pool *pool)
{
    Group *top = &builder->tree->groups[0];
    while (builder->level < top->node_count) {
        size_t end = top->node_count;
        if (!RESERVE(top->nodes, top->node_capacity, end + 2 * (end - builder->level)))
            return false;
        for (size_t k = builder->level; k < end; k++)
            if (top->nodes[k].count > builder->group_size) {
                top->nodes[k].child = (uint32_t)top->node_count;
                top->node_count += 2;
            }
        parallel_for(pool, end - builder->level, split_top_node, builder);
        builder->level = end;
    }
    for (uint32_t k = 0; k < builder->level; k++)
        if (!builder->tree->groups[0].nodes[k].child && !add_group(builder->tree, k))
            return false;
    return true;
}

// A group whose root is a leaf stays empty.
static void grow_group(void *context, size_t chunk, int worker)
{
    (void)worker;
    const Builder *builder = context;
    Group *group = &builder->tree->groups[chunk + 1];
    Node node = builder->tree->groups[0].nodes[group->root];
    for (size_t next = 0;; next++) {
        size_t count = group->node_count;
        group->failed = !RESERVE(group->nodes, group->node_capacity, count + 2);
        if (group->failed)
            return;
        if (split_node(&builder->splitter, node, &group->nodes[count])) {
            if (next > 0)
                group->nodes[next - 1].child = (uint32_t)count;
            group->node_count += 2;
        }
        if (next == group->node_count)
            return;
        node = group->nodes[next];
    }
}

// Numbers the cells and leaves, and hangs each group from its root.
static bool lay_out(Tree *tree)
{
    Group *top = &tree->groups[0];
    uint32_t cells = (uint32_t)top->node_count, leaves = 0;
    for (size_t g = 1; g < tree->group_count; g++)
        leaves += tree->groups[g].node_count == 0;
    top->cells = (Span){0, cells};
    top->leaves = (Span){0, leaves};
    for (size_t g = 1; g < tree->group_count; g++) {
        Group *group = &tree->groups[g];
        uint32_t count = (uint32_t)group->node_count;
        if (group->failed)
            return false;
        top->nodes[group->root].child = count ? cells : 0;
        group->cells = (Span){cells, cells + count};
        group->leaves = (Span){leaves, leaves + (count ? count / 2 + 1 : 0)};
        cells = group->cells.end;
        leaves = group->leaves.end;
    }
    tree->cell_count = cells;
    tree->leaf_count = leaves;
    bool fits = block_fit(&tree->cell_block, cells * sizeof(Cell)) &&
                block_fit(&tree->link_block, cells * sizeof(Links)) &&
                block_fit(&tree->member_block, leaves * sizeof *tree->members) &&
                block_fit(&tree->grain_block, leaves * sizeof *tree->grains * (tree->dim + 1));
    tree->cells = tree->cell_block.bytes;
    tree->links = tree->link_block.bytes;
    tree->members = tree->member_block.bytes;
    tree->grains = tree->grain_block.bytes;
    return fits;
}

static void fill_leaf(const Builder *builder, const Node *node, const Cell *leaf)
{
    const Tree *tree = builder->tree;
    float *masses = tree_grains(tree, tree->dim, leaf)[tree->dim];
    const Point *points = split_points(&builder->splitter, node);
    double scale = 1 / tree->mass_unit;
    for (uint32_t k = 0; k < LEAF; k++) {
        uint32_t grain = points[k < node->count ? k : 0].grain;
        double mass = builder->splitter.masses->mass[grain] * scale;
        tree->members[leaf->leaf][k] = grain;
        masses[k] = k < node->count ? (float)(mass > LIGHTEST ? mass : LIGHTEST) : 0;
    }
}

static void fill_group(void *context, size_t chunk, int worker)
{
    (void)worker;
    const Builder *builder = context;
    const Tree *tree = builder->tree;
    const Group *group = &tree->groups[chunk];
    uint32_t first = group->cells.begin, leaf = group->leaves.begin;
    for (uint32_t index = first; index < group->cells.end; index++) {
        const Node *node = &group->nodes[index - first];
        Cell *cell = &tree->cells[index];
        *cell = (Cell){.child = node->child ? first + node->child : 0};
        tree->links[index].count = node->count;
        if (cell->child) {
            tree->links[cell->child].parent = tree->links[cell->child + 1].parent = index;
        } else {
            cell->leaf = leaf++;
            fill_leaf(builder, node, cell);
        }
    }
}

// A grain in the thick of the crowd, where precision matters most.
static uint32_t find_anchor(const Tree *tree)
{
    const Cell *cell = tree->cells;
    while (cell->child) {
        const Links *halves = &tree->links[cell->child];
        cell = &tree->cells[cell->child + (halves[1].count > halves[0].count)];
    }
    return tree->members[cell->leaf][0];
}

bool tree_build(Tree *tree, const Masses *masses, double heaviest, Pool *pool)
{
    Builder builder = {.tree = tree, .splitter.masses = masses};
    tree->dim = masses->dim;
    if (!plant_root(&builder, heaviest) || !grow_top(&builder, pool))
        return false;
    parallel_for(pool, tree->group_count - 1, grow_group, &builder);
    if (!lay_out(tree))
        return false;
    parallel_for(pool, tree->group_count, fill_group, &builder);
    tree->anchor = find_anchor(tree);
    return true;
}

// A group's newest ghost for a leaf is always first in that leaf's chain.
static bool assign_group_slots(Tree *tree, Group *group)
{
    List *next = &tree->next_slot;
    if (!RESERVE(group->slots.items, group->slots.capacity, group->near.count) ||
        !RESERVE(next->items, next->capacity, next->count + group->near.count))
        return false;
    group->ghosts.begin = (uint32_t)next->count;
    for (size_t k = 0; k < group->near.count; k++) {
        uint32_t leaf = tree->cells[group->near.items[k]].leaf;
        bool own = leaf >= group->leaves.begin;
        if (!own && next->items[leaf] < group->ghosts.begin) {
            next->items[next->count] = next->items[leaf];
            next->items[leaf] = (uint32_t)next->count++;
        }
        group->slots.items[k] = own ? leaf : next->items[leaf];
    }
    group->ghosts.end = (uint32_t)next->count;
    return true;
}

bool tree_assign_slots(Tree *tree)
{
    List *next = &tree->next_slot;
    if (!RESERVE(next->items, next->capacity, tree->leaf_count))
        return false;
    next->count = tree->leaf_count;
    memset(next->items, 0, next->count * sizeof *next->items);
    for (size_t g = 0; g < tree->group_count; g++)
        if (!assign_group_slots(tree, &tree->groups[g]))
            return false;
    bool fits = block_fit(&tree->scratch, next->count * sizeof *tree->pulls * tree->dim);
    tree->pulls = tree->scratch.bytes;
    return fits;
}

void tree_release(Tree *tree)
{
    for (size_t g = 0; g < tree->group_capacity; g++) {
        Group *group = &tree->groups[g];
        free(group->far.items);
        free(group->near.items);
        free(group->slots.items);
        free(group->queue.items);
        free(group->nodes);
    }
    free(tree->groups);
    free(tree->bequests.items);
    free(tree->next_slot.items);
    free(tree->cell_block.bytes);
    free(tree->link_block.bytes);
    free(tree->member_block.bytes);
    free(tree->grain_block.bytes);
    free(tree->scratch.bytes);
}
