"""Single contacts against closed forms and experiments. The unit tests hold the same cases."""

import numpy as np
from laboratory import print_table, verdict

HERTZ = {"gravity.G": 0, "contact.model": "hertz-mindlin"}
FLOOR = {"wall.normal": "0 1"}
ALUMINA = {"contact.young": "380 GPa", "contact.poisson": 0.23, "grains.density": 4000}


def row(case, expected, found, band, source, relative=True):
    return {
        "Case": case,
        "Expected": f"{expected:.5g}",
        "rubble": f"{found:.5g}" if found > 1000 else f"{found:#.4g}",
        "Band": f"{band:.0%}" if relative else band,
        "Within": verdict(abs(found - expected) <= band * (expected if relative else 1)),
        "From": source,
    }


def glass_spheres(lab):
    dt, radius = 1e-8, 0.01
    keys = HERTZ | {"contact.material": "glass", "contact.restitution": 1, "grains.density": 2800}
    keys |= {"time.dt": dt, "time.until": 5e-5}
    grains = f"x,y,vx,radius\n{-radius},0,10,{radius}\n{radius},0,-10,{radius}\n"
    log = lab.run("glass", keys, grains=grains, options=[f"--log-every={dt}"]).log
    deepest = log[log["max_overlap"].argmax()]
    peak = lab.run("glass-peak", keys | {"time.until": deepest["time"]}, grains=grains).grains
    source = "Hertz; Chung and Ooi 2011, test 1, via Yade"
    yield row("Glass: contact time, µs", 40.34, 1e6 * dt * log["contacts"].sum(), 0.01, source)
    yield row("Glass: overlap, µm", 274.1, 1e6 * radius * deepest["max_overlap"], 0.01, "the same")
    yield row("Glass: force, N", 10697, peak["fcx"][1], 0.01, "the same")


def alumina_rebound(lab, degrees, law):
    """The velocities along and across the wall, before and after."""
    before = 3.9 * np.sin(np.radians(degrees)), -3.9 * np.cos(np.radians(degrees))
    keys = HERTZ | FLOOR | ALUMINA | law | {"time.dt": 2e-8, "time.until": 4e-5}
    grains = "x,y,vx,vy,radius\n0,0.0025,{},{},0.0025\n".format(*before)
    end = lab.run("alumina", keys, grains=grains).grains[0]
    return before, (end["vx"], end["vy"])


def alumina(lab):
    source = "their test 3, via Yade"
    for asked in (0.2, 0.4, 0.6, 0.8, 1):
        before, after = alumina_rebound(lab, 0, {"contact.restitution": asked})
        yield row("Alumina: restitution", asked, -after[1] / before[1], 0.01, source)
        source = "the same"
    source = "measured by Kharaz et al. 2001, via Lethe"
    for degrees, measured in ((20.0, 0.597), (39.4, 0.771), (60.0, 0.901)):
        law = {"contact.restitution": 0.98, "contact.friction": 0.092}
        before, after = alumina_rebound(lab, degrees, law)
        case = f"Alumina at {degrees}°: tangential speed ratio"
        yield row(case, measured, after[0] / before[0], 0.03, source, relative=False)
        source = "the same"


def sliding_sphere(lab):
    keys = HERTZ | FLOOR | {"gravity.uniform": "0 -9.81", "contact.friction": 0.3, "time.until": 1}
    end = lab.run("sliding", keys, grains="x,y,vx,radius,mass\n0,0.1,2,0.1,1\n").grains[0]
    yield row("Sliding sphere: share of its speed left", 5 / 7, end["vx"] / 2, 0.01, "mechanics")


def contacts(lab):
    """Single contacts, against closed forms and experiments."""
    print_table("Single contacts", [*glass_spheres(lab), *alumina(lab), *sliding_sphere(lab)])
