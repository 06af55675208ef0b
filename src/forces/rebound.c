#include "forces/rebound.h"

#include "forces/kelvin_voigt.h"

// An undamped contact lasts this times its deepest overlap over its closing speed.
#define HERTZ_DURATION 2.9433

enum { STEPS_A_UNIT = 500, BISECTIONS = 20 };

Impact impact_at_speed(double k, double mass, double speed)
{
    double overlap = pow(mass * speed * speed / (2 * HERTZ_ENERGY_FACTOR * k), 0.4);
    return (Impact){speed, overlap, HERTZ_DURATION * overlap / speed};
}

Impact impact_to_overlap(double k, double mass, double overlap)
{
    return impact_at_speed(k, mass, sqrt(2 * HERTZ_ENERGY_FACTOR * k / mass) * pow(overlap, 1.25));
}

// In units where the mass, the closing speed and k are all 1, the damping is all that is left.
static double damping_unit(double k, double mass, double speed)
{
    return mass * speed / pow(mass * speed * speed / k, 0.4);
}

// The clamped dashpot has no closed form, so the law is integrated until the grains let go.
static double scaled_restitution(double damping)
{
    double dt = 1 / (STEPS_A_UNIT * (1 + damping)), speed = -1, overlap = dt / 2;
    // A stiff dashpot stops the grains within a few units of its own time, and little comes back.
    for (int step = 0; step < 50 * STEPS_A_UNIT; step++) {
        double force = kelvin_voigt(1, damping, lanes_all(overlap), lanes_all(speed)).total[0];
        if (force == 0)
            break;
        speed += force * dt;
        overlap -= speed * dt;
    }
    return fmin(fmax(speed, 0), 1);
}

double restitution_of(double k, double gamma, double mass, double speed)
{
    return gamma == 0 ? 1 : scaled_restitution(gamma / damping_unit(k, mass, speed));
}

double gamma_for_restitution(double k, double restitution, double mass, double speed)
{
    double low = 0, high = 8;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(scaled_restitution(middle) > restitution ? &low : &high) = middle;
    }
    return low * damping_unit(k, mass, speed);
}
