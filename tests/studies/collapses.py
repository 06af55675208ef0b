"""Whole collapses of the default scene, and the two time schemes side by side."""

import numpy as np
from laboratory import print_table, vectors, verdict

SEEDS = range(1, 6)
CLOUD = {"world.units": "t-m-h", "grains.swirl": 0.25}


def spin_change(log):
    spins = vectors(log, "angular_momentum_")
    return np.linalg.norm(spins[-1] - spins[0]) / np.linalg.norm(spins[0])


def spread(values, form):
    return f"{min(values):{form}} to {max(values):{form}}"


def default_scene(lab, dim):
    runs = [lab.run("collapse", CLOUD | {"world.dim": dim, "world.seed": seed}) for seed in SEEDS]
    share, error, overlap = (
        [abs(run.summary[name]) for run in runs]
        for name in ("largest_fraction", "energy_error", "max_overlap")
    )
    spin = [spin_change(run.log) for run in runs]
    sound = min(share) >= 0.9 and max(error) < 1e-2 and max(overlap) < 0.05 and max(spin) < 1e-3
    return {
        "Dimension": dim,
        "Largest clump (0.9)": spread(share, ".4f"),
        "Energy error (1e-2)": spread(error, ".1e"),
        "Largest overlap (0.05)": spread(overlap, ".3f"),
        "Change of angular momentum (1e-3)": spread(spin, ".0e"),
        "Within": verdict(sound),
    }


def collapses(lab):
    """The default scene for five seeds, in 2D and 3D."""
    print_table("5,000 grains, seeds 1 to 5", [default_scene(lab, dim) for dim in (2, 3)])


def small_collapses(lab, integrator, share_of_dt):
    runs = []
    for seed in SEEDS:
        keys = CLOUD | {"grains.count": 300, "gravity.method": "direct", "world.seed": seed}
        dt = lab.run("step", keys, options=("--steps", "0")).summary["dt"] * share_of_dt
        runs.append(lab.run("scheme", keys | {"time.integrator": integrator, "time.dt": dt}))
    error = np.median([abs(run.log["energy_error"]).max() for run in runs])
    cost = np.median([run.summary["step_seconds"] / run.summary["steps"] for run in runs])
    return {
        "Scheme": integrator,
        "dt, of the automatic one": share_of_dt,
        "Largest energy error": f"{error:.1e}",
        "A step, µs": f"{1e6 * cost:.0f}",
    }


def schemes(lab):
    """Verlet at the automatic step and at a quarter of it, and RK4, on 300 grains."""
    cases = (("verlet", 1), ("verlet", 0.25), ("rk4", 1))
    print_table("300 grains, medians of five seeds", [small_collapses(lab, *c) for c in cases])
