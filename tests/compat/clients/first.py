"""Uses all of release 1.0's Python modules. Takes the folder of stored files."""

import sys
import warnings
from pathlib import Path

import asteroid
import numpy as np
import rubble
from numpy.testing import assert_allclose, assert_equal, assert_raises, assert_warns

stored = Path(sys.argv[1])
warnings.simplefilter("error", rubble.RubbleWarning)

assert int(rubble.__version__.split(".")[0]) >= 1
assert rubble.scenes()["asteroid"] and "contact.k" in rubble.keys() and "vx" in rubble.fields()
assert_raises(rubble.InputError, rubble.Simulation, "no-such-scene")

with rubble.Simulation(stored / "groups.ini", settings={"grains.cloud.count": 10}) as sim:
    sim.update({"grains.cloud.radius": (0.4, 0.5), "gravity.uniform": [0, -2]})
    assert (sim.name, sim.started, sim["time.dt"]) == ("groups", False, "auto")
    assert sim["gravity.uniform"] == (0, -2, 0) and sim.settings()["world.seed"] == "3"
    assert sim.describe("contact.k")["live"] == "yes" and sim.unit("velocities") == "m/h"
    sim.run(until="20 min")
    sim.run()
    assert (sim.count, sim.dim, sim["contact.k"]) == (12, 2, 2e5)
    assert abs(sim.time - 0.5) <= sim.summary()["dt"] / 2
    assert_raises(rubble.WriteError, sim.save, "no/such/folder.csv")
    assert_warns(rubble.RubbleWarning, sim.update, {"time.dt": 1})
    assert_raises(rubble.UnstableError, sim.step, 1000)
assert_raises(ValueError, sim.step)

sim = rubble.Simulation.from_arrays([[0, 0], [4, 0]], {"gravity.G": 1}, radii=1, masses=[2, 3])
assert_allclose(sim.read("gravity_forces"), [[6 / 16, 0], [-6 / 16, 0]])
sim.velocities = [[0, 1], [0, 2]]
sim.write(spins=0, x=[1, 5])
assert_allclose(sim.measure("work"), 7)
assert_equal([sim.radii, sim.masses, sim.spins, sim.read("id")], [[1, 1], [2, 3], [0, 0], [0, 1]])
snapshot, clone = sim.snapshot(), sim.clone()
with sim.trajectory("run.dump") as trajectory:
    sim.step(steps=7)
    trajectory.append()
trajectory.close()
sim.restore(snapshot)
sim.save("run.rubble")
sim = rubble.Simulation("run.rubble")
sim.step(20)
clone.step(20)
assert_equal(sim.positions, clone.positions)
clone.stop()
clone.set_grains(positions=[[0, 0, 1]], group="", radii=[2])
clone.start()
assert (clone.steps, clone.positions.shape) == (0, (1, 3))
clone.close()

sim = rubble.Simulation(stored / "spring.ini")
assert_equal([sim.bonds()["length"], sim.bonds()["type"], sim.bonds()["intact"]], [[10], [1], [1]])
assert_equal(sim.ground(), ([0, 1, 2], [0, 2, 0]))

R = np.ones((2, 1))
x = asteroid.random_initial_conditions(2, R, 0, 10, 0, 10, seed=1)
sRad, iM, mmG = asteroid.compute_prefactors(3, 2, R)
assert (x.shape, sRad.shape, iM.shape, mmG.shape) == ((2, 2), (2, 2), (2, 1), (2, 2, 1))
x, v = np.array([[0.0, 0], [1, 0]]), np.zeros((2, 2))
f = asteroid.compute_gravity(x, mmG) + asteroid.compute_contacts(x, v, sRad, 5, 0)
assert_allclose(f[0], [32 * np.pi**2 - 5, 0])
asteroid.runge_kutta(x, v, sRad, iM, mmG, 5, 0, 1e-6)
x, v = asteroid.velocity_verlet(x, v, sRad, iM, mmG, 5, 0, 1e-6)
assert_allclose(v, 2e-6 * iM * f)
