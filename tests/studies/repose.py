"""A material's angle of repose, from a box of it that is tilted until it slides."""

import numpy as np
from laboratory import StudyError

RADII = "0.4..0.6"  # mixed, so that they do not crystallise along the walls
COUNT, LENGTH, WIDTH, HEIGHT = 1200, 22, 9, 14
SETTLING, TILTING, RESTING = 20, 120, 40  # seconds, under a gravity of 1 m/s2
FIRST_TILT, LAST_TILT = 15, 50  # degrees
CELL = 1.5  # the highest grain in each square of this side stands for the surface
LEAST_SLIDE = 3  # degrees


def gravity(degrees):
    return {
        "gravity.uniform": f"{np.sin(np.radians(degrees)):.6f} 0 {-np.cos(np.radians(degrees)):.6f}"
    }


def tilted(lab, name, material, width):
    keys = material | gravity(0) | {"world.dim": 3, "gravity.G": 0, "contact.young": "30 MPa"}
    keys |= {"grains.count": COUNT * width // WIDTH, "grains.radius": RADII}
    keys |= {"grains.box": f"{LENGTH - 1} {width - 1} {HEIGHT}"}
    for wall, point, normal in (
        ("floor", f"0 0 {-HEIGHT / 2 - 0.6}", "0 0 1"),
        ("upper", f"{-LENGTH / 2} 0 0", "1 0 0"),
        ("lower", f"{LENGTH / 2} 0 0", "-1 0 0"),
        ("near", f"0 {-width / 2} 0", "0 1 0"),
        ("far", f"0 {width / 2} 0", "0 -1 0"),
    ):
        keys |= {f"wall.{wall}.point": point, f"wall.{wall}.normal": normal}
    # The automatic step suits the fall into the box, and is needlessly short after it.
    keys |= {"time.dt": 0.004, "time.advice": "off", "time.until": SETTLING + TILTING + RESTING}
    tilts = enumerate(np.linspace(FIRST_TILT, LAST_TILT, TILTING))
    return lab.run(f"tilt-{name}", keys, [(SETTLING + time, gravity(to)) for time, to in tilts])


def surface_slope(grains):
    """Degrees from the floor, away from the end walls and from where the bed is thin."""
    grains = grains[np.argsort(-grains["z"])]
    cells = np.floor(np.column_stack([grains["x"], grains["y"]]) / CELL)
    tops = grains[np.unique(cells, axis=0, return_index=True)[1]]
    tops = tops[(abs(tops["x"]) < LENGTH / 2 - CELL) & (tops["z"] > grains["z"].min() + CELL)]
    return np.degrees(np.arctan(np.polyfit(tops["x"], tops["z"], 1)[0]))


def angle_of_repose(lab, name, material, width=WIDTH):
    slid = surface_slope(tilted(lab, name, material, width).grains)
    if slid < LEAST_SLIDE:
        raise StudyError(f"the {name} bed has not slid at a tilt of {LAST_TILT} degrees")
    return LAST_TILT - slid
