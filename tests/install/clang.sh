#!/bin/bash
# Builds everything with clang in build-clang, fully optimised, and runs every test.
#   clang.sh [ARGS]    ARGS go to ctest
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

require checking
CC=clang CXX=clang++ CFLAGS=-Werror RUBBLE_BUILD_DIR=$repository/build-clang \
    "$repository/run.sh" test "$@"
