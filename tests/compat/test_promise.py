"""Holds this build to what earlier ones promised. See README.md."""

import re
import unittest

import ledger
from surface import surface, symbols

FREEZE = "once they are final, run `cmake --build build --target freeze`"


class Promise(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.offered = set(surface())

    def assert_none(self, lines, meaning):
        self.assertFalse(len(lines), "\n".join([meaning, *sorted(lines)]))

    def test_only_our_names_are_exported(self):
        self.assert_none(
            [name for name in symbols() if not name.startswith("rubble_")], "hide these"
        )

    def test_a_client_calls_every_function(self):
        code = "".join(path.read_text() for path in ledger.HERE.glob("clients/*.c"))
        unused = [name for name in symbols() if not re.search(rf"\b{name}\b", code)]
        self.assert_none(unused, "add a file to clients/ that calls these")

    def test_all_that_is_listed_still_holds(self):
        self.assert_none(ledger.promised() - self.offered, "users rely on these; bring them back")

    def test_all_that_is_offered_is_listed(self):
        self.assert_none(self.offered - ledger.promised(), f"these are not listed yet; {FREEZE}")

    def test_frozen_files_are_as_they_were(self):
        recorded, present = set(ledger.recorded_sums()), set(ledger.present_sums())
        self.assert_none(recorded - present, "these were edited or removed; bring them back")
        self.assert_none(present - recorded, f"these have no checksum yet; {FREEZE}")


if __name__ == "__main__":
    unittest.main()
