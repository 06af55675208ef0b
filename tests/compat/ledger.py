"""What has been promised: the lists, and the checksums of the frozen files."""

import hashlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUMS = HERE / "SHA256SUMS"


def lists():
    return sorted(HERE.glob("lists/*.txt"))


def promised():
    return {line for path in lists() for line in path.read_text().splitlines()}


def recorded_sums():
    return SUMS.read_text().splitlines() if SUMS.exists() else []


def present_sums():
    paths = [path for top in ("clients", "lists", "stored") for path in HERE.glob(f"{top}/**/*")]
    return [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(HERE)}"
        for path in sorted(paths)
        if path.is_file()
    ]
