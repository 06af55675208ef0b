#!/bin/bash
# The shared library exports nothing but rubble_*.
#   exports.sh NM LIBRARY
set -euo pipefail

exported=$("$1" --dynamic --defined-only --format=posix "$2" | cut -d ' ' -f 1)
grep -qx rubble_version <<<"$exported"
if grep -v '^rubble_' <<<"$exported"; then
    echo "$2 exports the names above"
    exit 1
fi
