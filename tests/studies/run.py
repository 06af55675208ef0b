"""Reruns the studies of docs/validation.md, prints their tables and draws their plots."""

import argparse
import sys
from pathlib import Path

from collapses import collapses, schemes
from collisions import collisions
from contacts import contacts
from laboratory import Laboratory, StudyError
from packing import rough_packing, smooth_packing
from spin import spin_limit
from tides import tides

STUDIES = {
    study.__name__.replace("_", "-"): study
    for study in (
        collapses,
        schemes,
        contacts,
        smooth_packing,
        rough_packing,
        spin_limit,
        collisions,
        tides,
    )
}


def main():
    listing = "\n".join(f"  {name:16}{study.__doc__}" for name, study in STUDIES.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"studies:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("build", type=Path, help="the build folder; results go to its studies/")
    parser.add_argument("names", nargs="*", metavar="NAME", help="run these studies alone")
    parser.add_argument("--reuse", action="store_true", help="skip runs that have been made before")
    given = parser.parse_intermixed_args()
    for name in set(given.names) - set(STUDIES):
        parser.error(f'unknown study "{name}"; choose from {", ".join(STUDIES)}')
    build = given.build.resolve()
    if not (build / "rubble").exists():
        parser.error(f"{build} holds no rubble; build it first")
    lab, failed = Laboratory(build / "rubble", build / "studies", given.reuse), False
    for name in given.names or STUDIES:
        try:
            STUDIES[name](lab)
        except StudyError as error:
            print(f"studies: {name}: {error}", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
