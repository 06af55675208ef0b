#!/bin/sh
# Fails if docs/keys.md is not what the program's table of keys gives.
set -eu
rubble=${1:?usage: check_keys_page.sh RUBBLE}
page=$(dirname "$0")/../../docs/keys.md
if ! "$rubble" params --markdown | diff -u "$page" -; then
    echo "docs/keys.md is out of date; run: $rubble params --markdown >docs/keys.md" >&2
    exit 1
fi
