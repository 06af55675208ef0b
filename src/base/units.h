// Physical units, and numbers written with them.
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stddef.h>

#include "base/error.h"

typedef enum { UNITS_T_M_H, UNITS_SI } UnitSystem;

// Exponents. They are not all whole: k is a force over a length to the 1.5. A bare angle is in
// radians, which are a pure number, so "deg" and "rpm" convert and a spin is one over a time.
// Temperatures are in kelvin in every system.
typedef struct {
    double mass, length, time, temperature;
} Dimension;

// Initialisers, so that they can stand in tables.
// clang-format off
#define DIM_NONE             {0, 0, 0, 0}
#define DIM_MASS             {1, 0, 0, 0}
#define DIM_LENGTH           {0, 1, 0, 0}
#define DIM_TIME             {0, 0, 1, 0}
#define DIM_RATE             {0, 0, -1, 0}
#define DIM_SPIN_UP          {0, 0, -2, 0}
#define DIM_SPEED            {0, 1, -1, 0}
#define DIM_ACCEL            {0, 1, -2, 0}
#define DIM_DENSITY          {1, -3, 0, 0}
#define DIM_FORCE            {1, 1, -2, 0}
#define DIM_PRESSURE         {1, -1, -2, 0}
#define DIM_STIFFNESS        {1, -0.5, -2, 0}
#define DIM_DAMPING          {1, 0, -1, 0}
#define DIM_GRAVITY          {-1, 3, -2, 0}
#define DIM_AREA             {0, 2, 0, 0}
#define DIM_SECTION          {0, 4, 0, 0}
#define DIM_SPRING           {1, 0, -2, 0}
#define DIM_ENERGY           {1, 2, -2, 0}
#define DIM_MOMENTUM         {1, 1, -1, 0}
#define DIM_ANGULAR_MOMENTUM {1, 2, -1, 0}
#define DIM_TEMPERATURE      {0, 0, 0, 1}
#define DIM_CONDUCTIVITY     {1, 1, -3, -1}
#define DIM_SPECIFIC_HEAT    {0, 2, -2, -1}
// clang-format on

enum { UNIT_NAME_SIZE = 48 };

// What to multiply a number in `unit` ("km", "kg/m3", "m3/(kg s2)", "N/m^1.5") by to have it in
// `system`. Exactly 1 for "" and for the system's own unit. Fails if it is not of `dimension`.
Status unit_factor(const char *unit, Dimension dimension, UnitSystem system, double *factor,
                   Error *error);

// The system's unit of `dimension`, in a form that unit_factor() reads: "t/m3"; "" for none.
void unit_name(Dimension dimension, UnitSystem system, char name[UNIT_NAME_SIZE]);

// Reads 1 to `capacity` finite numbers and an optional unit that holds for them all, such as
// "-5 0 0 cm/s" or "1, 2, 3", into the system's units. "0,8" is 0.8 or an error, never 0.
Status parse_quantities(const char *text, Dimension dimension, UnitSystem system, double *values,
                        size_t capacity, size_t *count, Error *error);

#endif
