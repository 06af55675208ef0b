#!/bin/bash
# Builds the last commit inside a user's project, which fetches it from a git URL, on a system that
# seems to lack pkg-config and so SDL2.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
build=$scratch/build
export PKG_CONFIG=/bin/false

check_advice() {
    if cmake -S "$repository" -B "$scratch/alone" >"$scratch/advice" 2>&1; then
        fail "the viewer was configured without its packages"
    fi
    grep -q libsdl2-dev "$scratch/advice" || fail "configuring does not name what is missing"
    grep -q -- -DRUBBLE_VIEWER=OFF "$scratch/advice" || fail "configuring gives no remedy"
    quietly cmake "$scratch/alone" -DRUBBLE_VIEWER=OFF
}

check_parent_is_left_alone() {
    expect "the parent's build type" "" "$(cached "$build" CMAKE_BUILD_TYPE)"
    expect "the parent's flags" "" "$(sed -n 's/^C_\(FLAGS\|DEFINES\) = *//p' \
        "$build/CMakeFiles/client.dir/flags.make")"
    expect "the parent's tests" "Total Tests: 0" "$(ctest --test-dir "$build" -N | tail -n 1)"
    quietly cmake --install "$build" --prefix "$scratch/prefix"
    [ ! -e "$scratch/prefix" ] || fail "the parent installs rubble's files"
}

require packaging
check_advice
CFLAGS='' quietly cmake -S "$here/client" -B "$build" -G "Unix Makefiles" \
    -DRUBBLE_URL="file://$repository" -DRUBBLE_COMMIT="$(git -C "$repository" rev-parse HEAD)"
check_parent_is_left_alone
# Debug compiles several times faster.
quietly cmake "$build" -DCMAKE_BUILD_TYPE=Debug
quietly cmake --build "$build" --parallel "$(nproc)"
expect "the client's answer" "$(cached "$scratch/alone" CMAKE_PROJECT_VERSION) 10" "$("$build/client")"
echo "rubble builds as a subproject"
