"""The installed modules work, with the library of the prefix that the argument names."""

import pathlib
import sys

import asteroid
import numpy
import rubble

prefix = pathlib.Path(sys.argv[1]).resolve()
maps = pathlib.Path("/proc/self/maps")

sim = rubble.Simulation("asteroid", {"grains.count": 50})
sim.step(10)
assert sim.measure("steps") == 10

# Two unit masses, 2 apart, with G = 1.
radii = numpy.full((2, 1), 0.5)
_, _, mmG = asteroid.compute_prefactors(6 / numpy.pi, 1, radii)
pull = asteroid.compute_gravity([[0.0, 0.0], [2.0, 0.0]], mmG)
numpy.testing.assert_allclose(pull, [[0.25, 0], [-0.25, 0]], atol=1e-12)

loaded = {line.split(None, 5)[5] for line in maps.read_text().splitlines() if "librubble" in line}
assert len(loaded) == 1, loaded
for path in (rubble.__file__, asteroid.__file__, *loaded):
    assert pathlib.Path(path).is_relative_to(prefix), path
