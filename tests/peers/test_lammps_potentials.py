"""A cluster has the same forces, energy and paths as in LAMMPS. Prints the differences."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
LAMMPS = shutil.which("lmp") or shutil.which("lmp_serial")
try:
    import numpy as np
except ImportError:
    print("skipped: NumPy is missing")
    sys.exit(SKIPPED)

CUTOFF, RADIUS, DT, STEPS = 2.5, 0.05, 0.002, 200
INSTANT = 2.0**-60  # a step so short that it leaves each grain the speed dt x force / mass
TOLERANCE = 1e-10

# Kob and Andersen's mixture: the two groups, epsilon and sigma.
MIXTURE = ((1, 1, 1.0, 1.0), (1, 2, 1.5, 0.8), (2, 2, 0.5, 0.88))
LENNARD_JONES = (
    [f"pair_style lj/cut {CUTOFF}"] + [f"pair_coeff {a} {b} {e} {s}" for a, b, e, s in MIXTURE],
    "".join(
        f"[potential p{a}{b}]\ntype = lennard-jones\nbetween = g{a} g{b}\n"
        f"depth = {e}\nsigma = {s}\n"
        for a, b, e, s in MIXTURE
    ),
)
MORSE = (
    [f"pair_style morse {CUTOFF}", "pair_coeff * * 0.7 4 1.1"],
    "[potential]\ntype = morse\ndepth = 0.7\nwidth = 0.25\nrest = 1.1\n",
)


def cluster(dim):
    """Two groups of positions, mixed on a shaken lattice."""
    random = np.random.RandomState(dim)
    sites = np.indices((18, 18, 1) if dim == 2 else (7, 7, 7)).reshape(3, -1).T * 1.1
    sites[:, :dim] += random.uniform(-0.1, 0.1, (len(sites), dim))
    return np.split(random.permutation(sites), [len(sites) * 4 // 5])


def execute(command, folder, script=""):
    done = subprocess.run(command, cwd=folder, input=script, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} failed: {done.stdout[-500:]}{done.stderr[-500:]}")


def in_lammps(groups, pair_lines, folder):
    script = ["units lj", "boundary f f f", "region all block -9 40 -9 40 -9 40"]
    script += ["create_box 2 all", "mass * 1"]
    for kind, group in enumerate(groups, 1):
        script += [f"create_atoms {kind} single {x:.17g} {y:.17g} {z:.17g}" for x, y, z in group]
    script += [*pair_lines, "pair_modify shift yes", "neigh_modify delay 0 every 1"]
    script += ["fix move all nve", f"timestep {DT}", "thermo_modify norm no", "run 0"]
    exactly = "modify sort id format float %.17g"
    script += [
        'print "$(pe:%.17g)" file energy',
        f"write_dump all custom forces fx fy fz {exactly}",
    ]
    script += [f"run {STEPS}", f"write_dump all custom ends x y z {exactly}\n"]
    execute([LAMMPS, "-log", "none"], folder, "\n".join(script))
    forces, ends = (np.loadtxt(folder / name, skiprows=9) for name in ("forces", "ends"))
    return forces, np.loadtxt(folder / "energy"), ends


def in_rubble(groups, sections, dim, folder):
    scene = f"[world]\nunits = si\ndim = {dim}\n[gravity]\nG = 0\n[space]\ncutoff = {CUTOFF}\n"
    for kind, group in enumerate(groups, 1):
        rows = np.column_stack([group, np.ones(len(group))])
        np.savetxt(folder / f"{kind}.csv", rows, "%.17g", ",", header="x,y,z,mass", comments="")
        scene += f"[grains g{kind}]\nfile = {kind}.csv\nradius = {RADIUS}\n"
    (folder / "cluster.ini").write_text(scene + sections)

    def after(steps, dt, prefix):
        options = [f"--steps={steps}", f"--dt={dt!r}", "--save=end.csv", "--log=log.csv"]
        execute([RUBBLE, "run", "cluster.ini", "--threads=1", *options], folder)
        end, log = (
            np.genfromtxt(folder / name, delimiter=",", names=True)
            for name in ("end.csv", "log.csv")
        )
        columns = [end[prefix + axis] for axis in "xyz"[:dim]]
        return np.column_stack(columns), np.atleast_1d(log["potential"])[0]

    velocities, energy = after(1, INSTANT, "v")
    return velocities / INSTANT, energy, after(STEPS, DT, "")[0]


class Potentials(unittest.TestCase):
    def check(self, name, law, dim):
        groups = cluster(dim)
        with tempfile.TemporaryDirectory() as folder:
            theirs = in_lammps(groups, law[0], Path(folder))
            ours = in_rubble(groups, law[1], dim, Path(folder))
        moved = theirs[2] - np.concatenate(groups)
        found = (
            np.abs(ours[0] - theirs[0][:, :dim]).max() / np.abs(theirs[0]).max(),
            abs(ours[1] / theirs[1] - 1),
            np.abs(ours[2] - theirs[2][:, :dim]).max() / np.abs(moved).max(),
        )
        print(f"{name}: force {found[0]:.0e}, energy {found[1]:.0e}, path {found[2]:.0e}")
        self.assertLess(np.max(found), TOLERANCE)

    def test_a_lennard_jones_mixture_matches_lammps(self):
        self.check("Lennard-Jones, 3D", LENNARD_JONES, 3)
        self.check("Lennard-Jones, 2D", LENNARD_JONES, 2)

    def test_a_morse_cluster_matches_lammps(self):
        self.check("Morse, 3D", MORSE, 3)


if __name__ == "__main__":
    if not LAMMPS:
        print("skipped: LAMMPS is missing")
        sys.exit(SKIPPED)
    RUBBLE = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
