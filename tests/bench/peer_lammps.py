"""LAMMPS's granular styles, doing contacts alone."""

import re
import shutil
from dataclasses import dataclass, replace

import numpy as np
from harness import MissingPeerError, output_of

STYLES = ("gran/hooke", "gran/hertz/history", "granular")


@dataclass(frozen=True)
class Settings:
    style: str = "gran/hooke"
    skin: float = 0.3
    newton: str = "on"
    fix: str = "nve"  # frictionless grains need no spins
    friction: float = 0

    def __str__(self):
        return f"{self.style}, skin {self.skin}, newton {self.newton}"


# rubble's law, with the rest as LAMMPS's defaults and examples have it.
DEFAULTS = Settings(style="granular", fix="nve/sphere")


def find_program():
    program = shutil.which("lmp") or shutil.which("lmp_serial")
    if not program:
        raise MissingPeerError("LAMMPS is missing. Run `sudo apt-get install lammps`.")
    return program


def version():
    return re.search(r"Simulator - (.*)", output_of([find_program(), "-h"], text=True))[1]


class Lammps:
    def __init__(self, bench, grains, k, gamma, dt):
        self.program, self.grains = find_program(), grains
        self.k, self.gamma, self.dt = k, gamma, dt
        self.data, self.dump = bench.file("lammps.data"), bench.file("lammps.dump")
        self.write_data()

    def write_data(self):
        grains, radius = self.grains, self.grains["radius"]
        ids, position = np.arange(1, grains.count + 1), grains.vector(width=3)
        density = grains["mass"] / (4 * np.pi / 3 * radius**3)
        with open(self.data, "w") as file:
            print(f"grains\n\n{grains.count} atoms\n1 atom types", file=file)
            for axis, low, high in zip("xyz", position.min(0), position.max(0), strict=True):
                room = 0.5 if axis == "z" and grains.dim == 2 else 10
                print(f"{low - room} {high + room} {axis}lo {axis}hi", file=file)
            print("\nAtoms\n", file=file)
            atoms = np.column_stack([ids, np.ones_like(ids), 2 * radius, density, position])
            np.savetxt(file, atoms, "%.17g")
            print("\nVelocities\n", file=file)
            np.savetxt(file, np.column_stack([ids, grains.vector("v", 3), 0 * position]), "%.17g")

    def pair_commands(self, style, friction):
        """`granular` is rubble's law when radii are equal. The others match it at one overlap."""
        radius, mass = self.grains["radius"].mean(), self.grains["mass"].mean()
        hertz, overlap, damping = self.k / np.sqrt(radius / 2), 0.02 * radius, 2 * self.gamma / mass
        if style == "granular":
            law = f"hertz {hertz} {self.gamma} tangential linear_nohistory 0 0 damping velocity"
            return f"pair_style granular\npair_coeff * * {law} limit_damping"
        if style == "gran/hooke":
            stiffness = self.k * np.sqrt(overlap)
        else:
            stiffness, damping = hertz, damping / np.sqrt(overlap * radius / 2)
        sliding = f"NULL {friction} 1" if friction else "0 0 0"
        return f"pair_style {style} {stiffness} NULL {damping} {sliding}\npair_coeff * *"

    def commands(self, settings):
        return f"""newton {settings.newton} on
            {self.pair_commands(settings.style, settings.friction)}
            neighbor {settings.skin} bin
            fix move all {settings.fix}
            """

    def run(self, commands):
        script = f"""dimension {self.grains.dim}
            boundary m m {"p" if self.grains.dim == 2 else "m"}
            atom_style sphere
            comm_modify vel yes
            read_data "{self.data}"
            neigh_modify every 1 delay 0 check yes
            timestep {self.dt}
            thermo_style custom step
            {commands}
            """
        return output_of([self.program, "-log", "none"], input=script, text=True)

    def costs(self, trials, steps):
        """CPU nanoseconds a grain-step for each of the settings. Setting up is not counted."""
        log = self.run("".join(f"{self.commands(one)}run {steps}\nunfix move\n" for one in trials))
        loops = re.findall(r"Loop time of (\S+).*?(\S+)% CPU use", log, re.DOTALL)
        scale = 1e9 / (steps * self.grains.count)
        return [scale * float(wall) * float(percent) / 100 for wall, percent in loops]

    def fastest(self, steps, skins, style=None):
        """The best style unless one is given, and then the best skin and newton setting for it."""

        def best(trials):
            return trials[np.argmin(self.costs(trials, steps))]

        style = style or best([Settings(name, skins[0]) for name in STYLES])
        return best([replace(style, skin=s, newton=n) for s in skins for n in ("on", "off")])

    def contacts_and_forces(self):
        self.run(f"""{self.commands(DEFAULTS)}
            compute touching all contact/atom
            dump state all custom 1 "{self.dump}" c_touching fx fy fz
            dump_modify state sort id format float %.17g
            run 0""")
        table = np.loadtxt(self.dump, skiprows=9)
        return round(table[:, 0].sum() / 2), table[:, 1:]
