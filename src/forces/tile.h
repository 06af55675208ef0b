// The records of a tile, and the contacts between them in SIMD lanes.
#ifndef FORCES_TILE_H
#define FORCES_TILE_H

#include "base/quad.h"
#include "forces/kelvin_voigt.h"
#include "forces/pass.h"

typedef struct {
    Quad place; // x, y, z, radius
    Quad velocity;
} Motion;

// Added to every squared distance, so that grains at one point push nowhere instead of giving NaN.
#define SMALLEST_SQUARE 1e-200

// A grain's sums are the contact force and then its non-elastic part: one Quad in 2D, two in 3D.
#define SUM_QUADS(dim) ((dim)-1)

typedef struct {
    Lanes apart[3], radii, squared;
} Separation;

INLINE Separation separate(const Motion *motion, const Pair pairs[LANES], int dim)
{
    Quad relations[LANES];
    Lanes components[4];
    FOR_LANES (lane)
        quad_relate(&relations[lane], &motion[pairs[lane].first].place,
                    &motion[pairs[lane].second].place);
    quads_to_lanes(relations, components);
    Separation separation = {.radii = components[3], .squared = lanes_all(SMALLEST_SQUARE)};
    FOR_AXES (axis, dim) {
        separation.apart[axis] = components[axis];
        separation.squared = lanes_fma(components[axis], components[axis], separation.squared);
    }
    return separation;
}

// The rate of change of half the squared distance.
INLINE Lanes parting(const Motion *motion, const Pair pairs[LANES], const Lanes apart[3], int dim)
{
    Quad differences[LANES];
    Lanes components[4];
    FOR_LANES (lane)
        quad_subtract(&differences[lane], &motion[pairs[lane].first].velocity,
                      &motion[pairs[lane].second].velocity);
    quads_to_lanes(differences, components);
    Lanes rate = components[0] * apart[0];
    FOR_AXES (axis, dim - 1)
        rate = lanes_fma(components[axis + 1], apart[axis + 1], rate);
    return rate;
}

// Adds to the first grain of each pair and takes from the second.
INLINE void exchange(Quad *sums, const Pair pairs[LANES], const Lanes components[8], int dim)
{
    Quad quads[2][LANES];
    FOR_AXES (q, SUM_QUADS(dim))
        lanes_to_quads(components + 4 * q, quads[q]);
    FOR_LANES (lane) {
        Quad *first = sums + (size_t)pairs[lane].first * SUM_QUADS(dim);
        Quad *second = sums + (size_t)pairs[lane].second * SUM_QUADS(dim);
        FOR_AXES (q, SUM_QUADS(dim)) {
            quad_add(first + q, first + q, &quads[q][lane]);
            quad_subtract(second + q, second + q, &quads[q][lane]);
        }
    }
}

// A contact with a grain of the halo is that cell's too, so each counts half of its energy.
INLINE Lanes energy_shares(const Pair pairs[LANES], uint32_t own_places)
{
    LaneMask packed;
    memcpy(&packed, pairs, sizeof packed);
    return lanes_select(packed >= (int64_t)own_places << 32, lanes_all(0.5), lanes_all(1));
}

typedef struct {
    const Motion *motion;
    Quad *sums;
    uint32_t own_places, spare; // the spare place has no radius, and pads a list
    double k, gamma;
} Contacts;

// Returns each contact's spring force times its overlap.
INLINE Lanes press_lanes(const Contacts *contacts, const Pair pairs[LANES], int dim)
{
    Separation separation = separate(contacts->motion, pairs, dim);
    Lanes distance = lanes_sqrt(separation.squared), inverse = 1 / distance;
    Lanes overlap = separation.radii - distance;
    Lanes speed = parting(contacts->motion, pairs, separation.apart, dim) * inverse;
    NormalForce force = kelvin_voigt(contacts->k, contacts->gamma, overlap, speed);
    Lanes total = force.total * inverse, inelastic = (force.total - force.spring) * inverse;
    Lanes components[8] = {0};
    FOR_AXES (axis, dim) {
        components[axis] = total * separation.apart[axis];
        components[dim + axis] = inelastic * separation.apart[axis];
    }
    exchange(contacts->sums, pairs, components, dim);
    return force.spring * overlap * energy_shares(pairs, contacts->own_places);
}

INLINE void pad_pairs(const Pair *pairs, size_t count, uint32_t spare, Pair padded[LANES])
{
    FOR_LANES (lane)
        padded[lane] = (size_t)lane < count ? pairs[lane] : (Pair){spare, spare};
}

// Adds the pairs' forces to the sums, and returns their elastic energy.
INLINE double press(const Contacts *contacts, const Pair *pairs, size_t count, int dim)
{
    Lanes energy = {0};
    size_t p = 0;
    for (; p + LANES <= count; p += LANES)
        energy += press_lanes(contacts, pairs + p, dim);
    if (p < count) {
        Pair rest[LANES];
        pad_pairs(pairs + p, count - p, contacts->spare, rest);
        energy += press_lanes(contacts, rest, dim);
    }
    return HERTZ_ENERGY_FACTOR * lanes_sum(energy);
}

INLINE Pair *sift_lanes(const Motion *motion, const Pair pairs[LANES], Pair *touching, int dim)
{
    Separation separation = separate(motion, pairs, dim);
    unsigned bits = lanes_bits(separation.squared < separation.radii * separation.radii);
    FOR_LANES (lane) {
        *touching = pairs[lane];
        touching += bits >> lane & 1;
    }
    return touching;
}

// Copies out the pairs that touch, which is far cheaper than pressing all. Returns their count.
INLINE size_t sift(const Contacts *contacts, const Pair *pairs, size_t count, Pair *touching,
                   int dim)
{
    Pair *end = touching;
    size_t p = 0;
    for (; p + LANES <= count; p += LANES)
        end = sift_lanes(contacts->motion, pairs + p, end, dim);
    if (p < count) {
        Pair rest[LANES];
        pad_pairs(pairs + p, count - p, contacts->spare, rest);
        end = sift_lanes(contacts->motion, rest, end, dim);
    }
    return (size_t)(end - touching);
}

#endif
