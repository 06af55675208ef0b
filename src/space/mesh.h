// A closed surface of triangles, and what lies inside it.
#ifndef SPACE_MESH_H
#define SPACE_MESH_H

#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"

typedef struct {
    uint32_t corner[3];
} Triangle;

typedef struct {
    Vector *vertices;
    Triangle *triangles;
    size_t vertex_count, vertex_capacity, triangle_count, triangle_capacity;

    // From mesh_close():
    Vector low, high;
    double volume;
    size_t bins;          // along x and along y
    uint32_t *bin_starts; // in `binned`, and then its end
    uint32_t *binned;     // the triangles above or below each bin
} Mesh;

// Checks that the surface is closed, faces one way and holds a volume, and readies it for use.
// Vertices at the same place count as one. Messages number them from 1.
Status mesh_close(Mesh *mesh, Error *error);
bool mesh_holds(const Mesh *mesh, Vector point);
void mesh_free(Mesh *mesh);

#endif
