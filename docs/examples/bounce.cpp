// Throws two grains at each other at several speeds, and prints how much of each speed comes back.
#include <array>
#include <iostream>
#include <memory>

#include <rubble/rubble.h>

struct Grain {
    double x, y, vx, radius;
};

static bool bounce(rubble_sim *sim, double speed)
{
    const std::array<Grain, 2> grains{{{-1.1, 0, speed / 2, 1}, {1.1, 0, -speed / 2, 1}}};
    std::array<double, 2> vx{};
    rubble_stop(sim);
    if (rubble_set_grains(sim, "", "x y vx radius", &grains[0].x, grains.size()) ||
        rubble_start(sim) || rubble_step_until(sim, 2 / speed, INT64_MAX) ||
        rubble_read(sim, "vx", vx.data(), vx.size()))
        return false;
    std::cout << "at " << speed << " m/h the restitution is " << (vx[1] - vx[0]) / speed << '\n';
    return true;
}

int main()
{
    const std::unique_ptr<rubble_sim, decltype(&rubble_destroy)> owner(rubble_create(),
                                                                       rubble_destroy);
    rubble_sim *sim = owner.get();
    bool good = !rubble_set(sim, "gravity.G", "0") && !rubble_set(sim, "contact.k", "1e5") &&
                !rubble_set(sim, "contact.gamma", "200") && !rubble_set(sim, "time.dt", "1e-5");
    for (double speed : {1, 4, 16})
        good = good && bounce(sim, speed);
    if (!good)
        std::cerr << rubble_error(sim) << '\n';
    return good ? 0 : 1;
}
