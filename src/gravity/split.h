// How one cell of the tree is cut in two.
#ifndef GRAVITY_SPLIT_H
#define GRAVITY_SPLIT_H

#include <stdbool.h>
#include <stdint.h>

#include "gravity/masses.h"

// The grains in a full leaf.
enum { LEAF = 16 };

// Cells this deep are halved by count, whatever their shape, which bounds the tree's depth.
enum { DEEPEST_FREE_CUT = 64 };

// A grain's position, in a frame that is renewed when single precision runs short.
typedef struct {
    float at[3];
    uint32_t grain;
} Point;

// A cell while the tree grows.
typedef struct {
    uint32_t begin, count; // its points
    uint32_t child;        // the first of two, counted within its group; 0 if it has none there
    uint32_t depth;
    float spacing; // the least mean spacing of grains in any ancestor, in the points' frame
} Node;

// Points move from one array to the other as they are split: a node's are in points[depth % 2].
typedef struct {
    const Masses *masses;
    Point *points[2];
} Splitter;

static inline Point *split_points(const Splitter *splitter, const Node *node)
{
    return splitter->points[node->depth % 2] + node->begin;
}

// Sets the positions of the node's points from their grains.
void split_focus(const Splitter *splitter, Node *node);

// Fills `halves`, or returns false if the node is to be a leaf.
bool split_node(const Splitter *splitter, Node node, Node halves[2]);

#endif
