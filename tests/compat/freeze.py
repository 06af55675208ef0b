"""Adds what is new to the promise. The first freeze also stores a file of each format."""

import sys

import ledger
from surface import program, surface


def store_outputs():
    folder = ledger.HERE / "stored" / "written"
    folder.mkdir(exist_ok=True)
    saves = [f"--save=state.{ending}" for ending in ("csv", "xyz", "dump", "vtp", "ini")]
    program("run", "-n", "12", "--dim", "3", "--steps", "200", *saves, cwd=folder)


def main():
    if not ledger.lists():
        store_outputs()
    offered, promised, recorded = surface(), ledger.promised(), ledger.recorded_sums()
    broken = sorted(promised - set(offered)) + sorted(set(recorded) - set(ledger.present_sums()))
    if broken:
        sys.exit("\n".join(["Nothing was frozen, since these no longer hold:", *broken]))
    new = [line for line in offered if line not in promised]
    if new:
        path = ledger.HERE / "lists" / f"{len(ledger.lists()) + 1:03}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(new) + "\n")
    added = [line for line in ledger.present_sums() if line not in recorded]
    ledger.SUMS.write_text("\n".join(recorded + added) + "\n")
    print(f"Froze {len(new)} lines and {len(added)} files.")


if __name__ == "__main__":
    main()
