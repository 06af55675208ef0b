"""What every study shares: running a scene, keeping its results, tables and plots."""

import hashlib
import json
import resource
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

G = 6.67430e-11
HOUR = 3600

# At 1,000 grains all pairs would cost several times the contacts.
SELF_GRAVITY = {"world.dim": 3, "gravity.method": "fmm"}


class StudyError(Exception):
    """A run has failed, or has not shown what the study must read from it."""


def read_table(path):
    return np.genfromtxt(path, delimiter=",", names=True, ndmin=1)


def vectors(grains, prefix=""):
    return np.column_stack([grains[prefix + axis] for axis in "xyz"])


def rough(friction, rolling=0):
    """Contacts of the soft material, whose restitution is 0.5."""
    return {
        "contact.model": "hertz-mindlin",
        "contact.friction": friction,
        "contact.rolling": rolling,
    }


def sections(keys):
    """Scene text from full key names."""
    grouped = {}
    for key, value in keys.items():
        section, name = key.rsplit(".", 1)
        grouped.setdefault(section.replace(".", " "), []).append(f"{name} = {value}\n")
    return "".join(f"[{section}]\n{''.join(lines)}" for section, lines in grouped.items())


def timed(changes):
    """Scene text from pairs of a time and the keys that change then."""
    return "".join(
        f"[at {time}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())
        for time, keys in changes
    )


@dataclass
class Run:
    folder: Path

    @property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def log(self):
        return read_table(self.folder / "log.csv")

    @property
    def grains(self):
        return read_table(self.folder / "end.csv")

    @property
    def grain_file(self):
        """The last state, as another run's scene names it."""
        return f"../{self.folder.name}/end.csv"


@dataclass
class Laboratory:
    program: Path
    folder: Path
    reuse: bool

    def run(self, name, keys, changes=(), grains=None, options=()):
        """Runs a scene in SI units on one thread. `grains` is the text of a grain file."""
        keys = {"world.units": "si", "world.threads": 1} | keys
        scene = sections(keys | ({"grains.file": "start.csv"} if grains else {})) + timed(changes)
        digest = hashlib.sha256(f"{scene}{grains}{options}".encode()).hexdigest()[:8]
        run = Run(self.folder / f"{name}-{digest}")
        if not (self.reuse and (run.folder / "summary.json").exists()):
            shutil.rmtree(run.folder, ignore_errors=True)
            run.folder.mkdir(parents=True)
            (run.folder / "scene.ini").write_text(scene)
            if grains:
                (run.folder / "start.csv").write_text(grains)
            self.execute(run, options)
        return run

    def execute(self, run, options):
        outputs = ["--json", "--save", "end.csv", "--log", "log.csv", *options]
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        done = subprocess.run(
            [self.program, "run", "scene.ini", *outputs],
            cwd=run.folder,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise StudyError(f"{run.folder / 'scene.ini'} ended with status {done.returncode}")
        (run.folder / "summary.json").write_text(done.stdout)
        seconds, end = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before, run.summary
        print(
            f"{run.folder.name}: {end['steps']} steps, {seconds:.1f} s of CPU, "
            f"energy error {end['energy_error']:.0e}",
            file=sys.stderr,
        )

    def save(self, figure, name):
        """A palette makes the file a third of the size."""
        path = self.folder / f"validation-{name}.png"
        figure.savefig(path)
        Image.open(path).convert("RGB").quantize(96, Image.FASTOCTREE).save(path, optimize=True)
        print(f"\nPlot: {path}", flush=True)


def panels(*labels):
    """A figure, and one set of axes for each pair of x and y labels."""
    figure = Figure(figsize=(1 + 4 * len(labels), 3.6), dpi=90, layout="constrained")
    row = figure.subplots(1, len(labels), squeeze=False)[0]
    for axes, (x, y) in zip(row, labels):
        axes.set(xlabel=x, ylabel=y)
    return figure, *row


def draw_published(axes, x, value, low, high, label):
    axes.fill_between(x, low, high, color="0.88", linewidth=0)
    axes.plot(x, np.broadcast_to(value, np.shape(x)), "k--", linewidth=1, label=label)


def verdict(within):
    return "yes" if within else "**no**"


def crossing(x, y, level):
    """The x at which y first passes `level`, by linear interpolation."""
    above = np.asarray(y) > level
    if above.all() or not above.any():
        raise StudyError(f"the runs never pass {level:g}; widen their range")
    after = np.argmax(above != above[0])
    share = (level - y[after - 1]) / (y[after] - y[after - 1])
    return x[after - 1] + share * (x[after] - x[after - 1])


def print_table(title, rows):
    print(f"\n### {title}\n\n| {' | '.join(rows[0])} |\n{'|---' * len(rows[0])}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row.values()))} |", flush=True)
