"""The period at which a round pile fails as it is spun up."""

import numpy as np
from laboratory import (
    HOUR,
    SELF_GRAVITY,
    G,
    StudyError,
    draw_published,
    panels,
    print_table,
    rough,
    verdict,
)
from repose import RADII, WIDTH, angle_of_repose

COUNT, DENSITY, BAND = 1000, 2000, 0.1
MATERIALS = {"slippery": (0.2, 0), "middling": (0.5, 0.1), "gritty": (0.6, 0.25)}
FIRST_RATE, LAST_RATE, SPIN_UP = 1.4, 2.9, 0.06  # radians an hour, and an hour squared
FLATTENING, SHEDDING = 0.05, 0.01  # either of these is a failure


def drucker_prager(degrees):
    """The shortest period of a uniform cohesionless sphere, from its volume-averaged stresses."""
    sine = np.sin(np.radians(degrees))
    slope = 2 * sine / (3 - sine)
    grazing = np.sqrt(3 * np.pi / (G * DENSITY)) / HOUR
    return grazing * np.sqrt((1 + 2 * slope) / (3 * slope))


def poured(lab, name, material):
    """A cloud that has collapsed with friction, so it is as loose as the tilted bed."""
    cloud = {"grains.count": COUNT, "grains.radius": RADII, "grains.fill": 0.2}
    keys = SELF_GRAVITY | material | cloud | {"grains.density": 3500, "time.until": "2 h"}
    return {"grains.file": lab.run(f"pour-{name}", keys).grain_file}


def ready_made(_lab, _name, _material):
    keys = {"grains.count": COUNT, "grains.radius": RADII, "grains.bulk_density": DENSITY}
    return keys | {"grains.shape": "ball"}


def spun_up(lab, name, material, pile):
    keys = SELF_GRAVITY | material | pile | {"grains.spin": FIRST_RATE / HOUR}
    keys["time.until"] = f"{1 + (LAST_RATE - FIRST_RATE) / SPIN_UP:g} h"
    log = lab.run(f"spin-{name}", keys, [("1 h", {"drive.spin_up": SPIN_UP / HOUR**2})]).log
    return log[log["time"] >= HOUR]


def failure(log):
    """The periods in hours, scaled to DENSITY, and the first row at which the pile has failed."""
    periods = log["spin_period"] / HOUR * np.sqrt(log["bulk_density"][0] / DENSITY)
    failed = (log["axis_ratio_c"] < (1 - FLATTENING) * log["axis_ratio_c"][0]) | (
        log["largest_fraction"] < (1 - SHEDDING) * log["largest_fraction"][0]
    )
    if not failed.any():
        raise StudyError(f"a pile is still whole at a period of {periods[-1]:.2f} h")
    return periods, failed.argmax()


def spin_limit(lab):
    """Piles spun up until they fail, against Drucker-Prager at their measured angle of repose."""
    figure, limits, shapes = panels(
        ("Angle of repose, degrees", "Period at failure, h"), ("Period, h", "Axis ratio c/a")
    )
    angles = np.linspace(15, 50, 36)
    theory = drucker_prager(angles)
    draw_published(
        limits, angles, theory, (1 - BAND) * theory, (1 + BAND) * theory, "Drucker-Prager"
    )
    limits.axhline(drucker_prager(90), color="k", linestyle=":", label="grazing orbit")
    rows = []
    for colour, (name, (friction, rolling)) in enumerate(MATERIALS.items()):
        material = rough(friction, rolling)
        angle, spread = angle_of_repose(lab, name, material)
        for make, marker, line in ((poured, "o", "-"), (ready_made, "s", "--")):
            kind = make.__name__.replace("_", "-")
            log = spun_up(lab, f"{name}-{kind}", material, make(lab, name, material))
            periods, row = failure(log)
            period, expected = periods[: row + 1].min(), drucker_prager(angle)
            limits.plot(angle, period, f"C{colour}{marker}", label=None if colour else kind)
            label = f"friction {friction}, rolling {rolling}" if make is poured else None
            shown = log["axis_ratio_c"] > 0.6
            shapes.plot(periods[shown], log["axis_ratio_c"][shown], f"C{colour}{line}", label=label)
            rows.append(
                {
                    "Friction, rolling": f"{friction}, {rolling}",
                    "Angle of repose": f"{angle:.1f}° ± {spread:.1f}",
                    "Pile": kind,
                    "Porosity": f"{log['porosity'][0]:.2f}",
                    "Fails at, h": f"{period:.2f}",
                    "Drucker-Prager, h": f"{expected:.2f}",
                    "Off by": f"{period / expected - 1:+.0%}",
                    f"Within {BAND:.0%}": verdict(abs(period / expected - 1) <= BAND),
                    "Shortest period, h": f"{periods.min():.2f}",
                }
            )
    print_table("The spin limit", rows)
    wide, spread = angle_of_repose(lab, "middling", rough(*MATERIALS["middling"]), 2 * WIDTH)
    print(f"\nIn a box twice as wide, the second material gives {wide:.1f}° ± {spread:.1f}.")
    shapes.set(xlim=(4.5, 2.3), ylim=(0.6, 1))
    limits.legend()
    shapes.legend(loc="lower left", fontsize="small")
    lab.save(figure, "spin-limit")
