"""What this build offers its users, as one line for each fact."""

import inspect
import json
import os
import re
import subprocess
import tempfile
import warnings
from pathlib import Path

import asteroid
import rubble

HERE = Path(__file__).resolve().parent
HEADERS = "".join(path.read_text() for path in sorted(HERE.parents[1].glob("include/rubble/*.h")))
# Other endings in stored/ are for files that only a scene names.
OPENED = {".ini", ".csv", ".xyz", ".dump", ".vtp", ".rubble"}


def output(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True).stdout


def program(*arguments, cwd=None):
    return output(os.environ["RUBBLE"], *arguments, cwd=cwd)


def symbols():
    table = output(os.environ["NM"], "-D", "--defined-only", os.environ["RUBBLE_LIBRARY"])
    return [line.split()[-1] for line in table.splitlines()]


def library():
    yield from (f"symbol {name}" for name in symbols())
    code = " ".join(re.sub(r"//.*|^#.*", "", HEADERS, flags=re.M).split())
    for result, arguments in re.findall(r"RUBBLE_API ([^(]*)\(([^)]*)\);", code):
        types = re.sub(r"(?<=[ *])\w+(\[\d*\])?(?=,|$)", r"\1", arguments).replace(" ,", ",")
        yield f"function {result}({types.strip()})"
    for name, value in re.findall(r"(RUBBLE_[A-Z_]+)(?: =)? (\d+)", HEADERS):
        yield f"constant {name} = {value}"


def names():
    sim = rubble.Simulation(settings={"world.units": "si"})
    yield from (f"scene {name}" for name in rubble.scenes())
    for key in rubble.keys():
        facts = sim.describe(key)
        yield f"key {key}: {facts['type']} [{facts['unit']}] = {facts['default']}"
        yield from (f"key {key} can be {choice}" for choice in facts["choices"].split())
        yield from (f"key {key} can be {fact}" for fact in ("live", "auto") if facts[fact] == "yes")
    yield from (f"field {field} [{sim.unit(field)}]" for field in rubble.fields())
    sim["grains.count"] = 2
    # No function lists the measures that the summary leaves out.
    table = (HERE.parents[1] / "src/sim/measures.c").read_text()
    for name in [*sim.summary(), *re.findall(r'(?:"|ROW\()(\w+)', HEADERS + table)]:
        try:
            sim.measure(name)
        except rubble.InputError:
            continue
        yield f"measure {name} [{sim.unit(name)}]"


def members(path, thing):
    yield f"python {path}"
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
            bare = parameter.replace(annotation=parameter.empty)
            yield f"python {path} parameter {place}: {bare}"
    elif inspect.isclass(thing):
        yield from (f"python {path} is a {base.__name__}" for base in thing.__mro__[1:-1])
        for name in vars(thing):
            if name[0] != "_" or (name == "__init__" and thing is rubble.Simulation):
                yield from members(f"{path}.{name}", getattr(thing, name))


def python():
    for module in rubble, asteroid:
        for name in module.__all__:
            yield from members(f"{module.__name__}.{name}", getattr(module, name))


def command_line():
    text = program("--help")
    yield from (f"command {name}" for name in re.findall(r"^  rubble ([a-z]+)", text, re.M))
    yield from (f"option {name}" for name in re.findall(r"^  (-[-a-z]+)", text, re.M))
    for name, value in json.loads(program("run", "-n", "2", "--steps", "0", "--json")).items():
        kind = {list: "list", str: "text"}.get(type(value), "number")
        yield f"summary {name}: {kind}"


# Where each format names its columns.
COLUMNS = {
    "log.csv": r"^(.*)",
    "state.csv": r"^(.*)",
    "state.clumps.csv": r"^(.*)",
    "state.dump": r"ITEM: ATOMS (.*)",
    "state.xyz": r"Properties=(\S*)",
}


def columns():
    saves = [f"--save={name}" for name in [*COLUMNS, "state.vtp"] if name != "log.csv"]
    for dim in 2, 3:
        with tempfile.TemporaryDirectory() as folder:
            program("run", "-n2", f"--dim={dim}", "--steps=0", "--log=log.csv", *saves, cwd=folder)
            for name, pattern in COLUMNS.items():
                header = re.search(pattern, Path(folder, name).read_text())[1]
                for place, column in enumerate(re.findall(r"\w+:\w:\d|[^, :]+", header)):
                    yield f"column {place} of {name} in {dim}D: {column}"
            for array in re.findall(r'Name="(\w+)"', Path(folder, "state.vtp").read_text()):
                yield f"array of state.vtp in {dim}D: {array}"


def stored():
    for path in sorted(HERE.glob("stored/**/*")):
        if path.suffix not in OPENED:
            continue
        with warnings.catch_warnings(), rubble.Simulation(path) as sim:
            warnings.simplefilter("ignore", rubble.RubbleWarning)
            measures = "time", "grains", "kinetic", "potential"
            found = ", ".join(f"{name} {sim.measure(name):.6g}" for name in measures)
            sim.step(10)
        yield f"opens {path.relative_to(HERE)}: {found}"


def surface():
    parts = library, names, python, command_line, columns, stored
    return list(dict.fromkeys(line for part in parts for line in part()))
