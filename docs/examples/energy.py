"""Lets a cloud fall together, and plots its energy and the pile that it leaves."""

import matplotlib.pyplot as plt
import numpy as np
import rubble
from matplotlib.collections import PatchCollection

sim = rubble.Simulation("asteroid", {"grains.count": 300})
times = np.linspace(0, 20, 101)
energies = {"kinetic": [], "potential": [], "dissipated": []}
for time in times:
    sim.run(until=time)
    for name, values in energies.items():
        values.append(sim.measure(name))

figure, (budget, pile) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
for name, values in energies.items():
    budget.plot(times, values, label=name)
budget.set(xlabel=f"time ({sim.unit('time')})", ylabel=f"energy ({sim.unit('kinetic')})")
budget.legend()

grains = PatchCollection(map(plt.Circle, sim.positions, sim.radii), array=sim.read("pressure"))
pile.add_collection(grains)
x, y = np.median(sim.positions, axis=0)
pile.set(xlim=(x - 25, x + 25), ylim=(y - 25, y + 25), aspect=1, xlabel="x (m)", ylabel="y (m)")
figure.colorbar(grains, label=f"pressure ({sim.unit('pressure')})")
figure.savefig("energy.png")
print(f"the energy budget closes to {abs(sim.measure('energy_error')):.0e}")
