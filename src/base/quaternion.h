// Turns as unit quaternions.
#ifndef BASE_QUATERNION_H
#define BASE_QUATERNION_H

#include "base/vector.h"

typedef struct {
    double scalar;
    Vector vector;
} Quaternion;

// The turn `first` followed by the turn `then`.
static inline Quaternion quaternion_product(Quaternion then, Quaternion first)
{
    Vector vector = vector_add(vector_cross(then.vector, first.vector), then.scalar, first.vector);
    return (Quaternion){then.scalar * first.scalar - vector_dot(then.vector, first.vector),
                        vector_add(vector, first.scalar, then.vector)};
}

static inline Quaternion quaternion_inverse(Quaternion turn)
{
    return (Quaternion){turn.scalar, vector_scale(-1, turn.vector)};
}

static inline Vector quaternion_rotate(Quaternion turn, Vector a)
{
    Vector swept = vector_scale(2, vector_cross(turn.vector, a));
    return vector_add(vector_add(a, turn.scalar, swept), 1, vector_cross(turn.vector, swept));
}

// Turns on by one step's rotation vector. The series of tan(angle / 2) errs by the seventh power of
// the angle, far below either integrator's own error.
static inline Quaternion quaternion_advance(Quaternion turn, Vector by)
{
    double squared = vector_dot(by, by), tangent = (1 + squared / 12 * (1 + squared / 10)) / 2;
    Quaternion next = quaternion_product((Quaternion){1, vector_scale(tangent, by)}, turn);
    double scale = 1 / sqrt(next.scalar * next.scalar + vector_dot(next.vector, next.vector));
    return (Quaternion){scale * next.scalar, vector_scale(scale, next.vector)};
}

#endif
