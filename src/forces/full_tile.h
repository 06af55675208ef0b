// The contacts of a tile under the full law, in SIMD lanes.
#ifndef FORCES_FULL_TILE_H
#define FORCES_FULL_TILE_H

#include "forces/full_law.h"
#include "forces/tile.h"

// Means over the step, by which the springs of friction are stretched.
typedef struct {
    Quad glide; // velocity, and one over the mass
    Quad spin;  // angular velocity, and the radius
} Turning;

typedef struct {
    Lanes elastic, gripped;
    ContactLaw law;
    double elapsed;
    const Motion *motion;
    const Turning *turning;
    Quad *sums, *torques;
    double *losses; // by own place; NULL unless they are wanted
    uint32_t own_places;
    bool reports;
} FullContacts;

// One vector of contacts on its way through the loops of a batch.
typedef struct {
    Rubbing rubbing;
    Lanes overlap, parting_speed, reduced_radius, reduced_mass;
    Lanes arm[2]; // from each centre to the contact
    Pressing pressing;
    LaneVector slip, roll;
    LaneVector force, inelastic, grip, couple;
} Meeting;

INLINE void gather_spins(const Turning *turning, const Pair pairs[LANES], Lanes first[4],
                         Lanes second[4], Lanes glide[4])
{
    Quad firsts[LANES], seconds[LANES], glides[LANES];
    FOR_LANES (lane) {
        const Turning *a = &turning[pairs[lane].first], *b = &turning[pairs[lane].second];
        quad_copy(&firsts[lane], &a->spin);
        quad_copy(&seconds[lane], &b->spin);
        quad_relate(&glides[lane], &a->glide, &b->glide);
    }
    quads_to_lanes(firsts, first);
    quads_to_lanes(seconds, second);
    quads_to_lanes(glides, glide);
}

// The arms share the distance between the centres as the radii do. They add up to it, and so the
// torques keep the angular momentum exactly.
INLINE void meet(const FullContacts *contacts, const Pair pairs[LANES], Meeting *meeting, int dim)
{
    Separation separation = separate(contacts->motion, pairs, dim);
    Lanes first[4], second[4], glide[4];
    gather_spins(contacts->turning, pairs, first, second, glide);
    Lanes distance = lanes_sqrt(separation.squared), span = lanes_max(separation.radii, distance);
    Lanes both = 1 / (distance * span), inverse = both * span, shrink = both * distance;
    LaneVector normal = lv_scale(inverse, lv_of(separation.apart));
    meeting->overlap = separation.radii - distance;
    meeting->parting_speed = parting(contacts->motion, pairs, separation.apart, dim) * inverse;
    meeting->reduced_radius = first[3] * second[3] * shrink;
    meeting->reduced_mass = lanes_keep(glide[3] > 0, 1 / glide[3]);
    meeting->arm[0] = first[3] * shrink * distance;
    meeting->arm[1] = second[3] * shrink * distance;
    LaneVector swirl =
        lv_sum(lv_scale(meeting->arm[0], lv_of(first)), lv_scale(meeting->arm[1], lv_of(second)));
    Rubbing *rubbing = &meeting->rubbing;
    rubbing->normal = normal;
    rubbing->sliding = lv_sum(lv_across(lv_of(glide), normal), lv_cross(normal, swirl));
    rubbing->frame =
        lv_scale(inverse, lv_add(lv_cross(normal, lv_of(glide)), lv_dot(swirl, normal), normal));
    if (resists_turning(&contacts->law))
        rubbing->rolling =
            lv_scale(meeting->reduced_radius, lv_difference(lv_of(first), lv_of(second)));
}

INLINE void apply_friction(FullContacts *contacts, Lanes share, Meeting *meeting)
{
    const ContactLaw *law = &contacts->law;
    const Rubbing *rubbing = &meeting->rubbing;
    Pressing pressing = meeting->pressing;
    LaneVector friction = lv_zero();
    if (law->friction > 0)
        friction = resist_sliding(law, &pressing, rubbing, contacts->elapsed, &meeting->slip);
    meeting->couple = lv_zero();
    if (resists_turning(law))
        meeting->couple =
            lv_scale(meeting->reduced_radius,
                     resist_turning(law, &pressing, rubbing, contacts->elapsed, &meeting->roll));
    meeting->force = lv_add(friction, pressing.load - pressing.pull, rubbing->normal);
    meeting->inelastic = lv_add(friction, pressing.load - pressing.spring, rubbing->normal);
    meeting->grip = lv_cross(friction, rubbing->normal);
    Lanes stretch = lv_dot(meeting->slip, meeting->slip) + lv_dot(meeting->roll, meeting->roll);
    contacts->elastic += share * pressing.energy;
    contacts->gripped += share * pressing.shear_stiffness * stretch / 2;
}

INLINE void lv_to_quads(LaneVector vector, Quad quads[LANES])
{
    lanes_to_quads((Lanes[4]){vector.x, vector.y, vector.z}, quads);
}

INLINE void spread_meeting(const FullContacts *contacts, const Pair pairs[LANES],
                           const Meeting *meeting, int dim)
{
    LaneVector force = meeting->force, inelastic = meeting->inelastic;
    if (dim == 2)
        exchange(contacts->sums, pairs, (Lanes[8]){force.x, force.y, inelastic.x, inelastic.y}, 2);
    else
        exchange(contacts->sums, pairs,
                 (Lanes[8]){force.x, force.y, force.z, inelastic.x, inelastic.y, inelastic.z}, 3);
    Quad on_first[LANES], on_second[LANES];
    lv_to_quads(lv_add(meeting->couple, meeting->arm[0], meeting->grip), on_first);
    lv_to_quads(lv_add(meeting->couple, -meeting->arm[1], meeting->grip), on_second);
    FOR_LANES (lane) {
        Quad *first = &contacts->torques[pairs[lane].first];
        Quad *second = &contacts->torques[pairs[lane].second];
        quad_add(first, first, &on_first[lane]);
        quad_subtract(second, second, &on_second[lane]);
    }
}

// `entries` are places in `values`, or negative for a new contact.
INLINE LaneVector recall_lanes(const Padded *values, const int64_t entries[LANES])
{
    static const Padded nothing = {{0}};
    Quad quads[LANES];
    Lanes components[4];
    FOR_LANES (lane) {
        const Padded *from = entries[lane] < 0 ? &nothing : values + entries[lane];
        FOR_AXES (part, QUAD_PARTS)
            quads[lane].part[part] = lanes_load(from->at + part * LANES);
    }
    quads_to_lanes(quads, components);
    return lv_of(components);
}

INLINE void record_lanes(LaneVector vector, Padded values[LANES])
{
    Quad quads[LANES];
    lv_to_quads(vector, quads);
    FOR_LANES (lane)
        FOR_AXES (part, QUAD_PARTS)
            lanes_store(values[lane].at + part * LANES, quads[lane].part[part]);
}

// The power that a contact takes from the motion, less what goes into its springs. Those of
// friction were stretched by `slipped` and `rolled`, and soften as the overlap shrinks.
INLINE Lanes power_lost(const FullContacts *contacts, const Meeting *meeting, LaneVector slipped,
                        LaneVector rolled)
{
    const Rubbing *rubbing = &meeting->rubbing;
    LaneVector slip = meeting->slip, roll = meeting->roll;
    Lanes gain = lv_dot(meeting->inelastic,
                        lv_add(rubbing->sliding, meeting->parting_speed, rubbing->normal));
    if (resists_turning(&contacts->law))
        gain += lv_dot(meeting->couple, rubbing->rolling) / meeting->reduced_radius;
    Lanes stretching =
        lv_dot(slip, lv_difference(slip, slipped)) + lv_dot(roll, lv_difference(roll, rolled));
    Lanes softening =
        (lv_dot(slip, slip) + lv_dot(roll, roll)) * meeting->parting_speed / (4 * meeting->overlap);
    Lanes stored = meeting->pressing.shear_stiffness * (stretching / contacts->elapsed - softening);
    return lanes_keep(meeting->overlap > 0, -gain - stored);
}

// A power below 0 is an error of the step, which the budget also makes, so its size is what counts.
INLINE void note_losses(const FullContacts *contacts, const Pair pairs[LANES], Lanes power,
                        bool whole)
{
    FOR_LANES (lane) {
        double share = fabs(power[lane]) / (whole ? 1 : 2);
        if (pairs[lane].first < contacts->own_places)
            contacts->losses[pairs[lane].first] += share;
        if (pairs[lane].second < contacts->own_places)
            contacts->losses[pairs[lane].second] += share;
    }
}

enum { FULL_BATCH = 8 };

// Takes up to FULL_BATCH vectors of pairs, with their old entries in `now`, and writes their new
// ones from `first` on. `whole` counts each contact's energy in full, as a wall's must be.
INLINE void press_batch(FullContacts *contacts, const Pair *pairs, size_t vectors,
                        const int64_t *entries, const Book *now, Book *next, size_t first,
                        bool whole, int dim)
{
    Meeting meetings[FULL_BATCH];
    bool slides = contacts->law.friction > 0, rolls = resists_turning(&contacts->law);
    for (size_t v = 0; v < vectors; v++) {
        meet(contacts, pairs + v * LANES, &meetings[v], dim);
        meetings[v].slip = slides ? recall_lanes(now->slip, entries + v * LANES) : lv_zero();
        meetings[v].roll =
            rolls && now->rolled ? recall_lanes(now->roll, entries + v * LANES) : lv_zero();
    }
    for (Meeting *meeting = meetings; meeting < meetings + vectors; meeting++)
        meeting->pressing = press_normal(&contacts->law, meeting->overlap, meeting->parting_speed,
                                         meeting->reduced_radius, meeting->reduced_mass);
    for (size_t v = 0; v < vectors; v++)
        apply_friction(
            contacts, whole ? lanes_all(1) : energy_shares(pairs + v * LANES, contacts->own_places),
            &meetings[v]);
    for (size_t v = 0; v < vectors; v++) {
        spread_meeting(contacts, pairs + v * LANES, &meetings[v], dim);
        record_lanes(meetings[v].slip, next->slip + first + v * LANES);
        if (rolls)
            record_lanes(meetings[v].roll, next->roll + first + v * LANES);
        if (contacts->reports)
            record_lanes(meetings[v].force, next->force + first + v * LANES);
    }
    for (size_t v = 0; contacts->losses && v < vectors; v++) {
        LaneVector slipped = slides ? recall_lanes(now->slip, entries + v * LANES) : lv_zero();
        LaneVector rolled =
            rolls && now->rolled ? recall_lanes(now->roll, entries + v * LANES) : lv_zero();
        note_losses(contacts, pairs + v * LANES,
                    power_lost(contacts, &meetings[v], slipped, rolled), whole);
    }
}

#endif
