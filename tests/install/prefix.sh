#!/bin/bash
# Installs a build into a prefix that is named only now, moves the prefix, and uses all of it.
#   prefix.sh BUILD
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
# shellcheck source=tests/install/use.sh
. "$here/use.sh"
build=$(realpath "$1")
prefix="$scratch/moved prefix"
version=$(cached "$build" CMAKE_PROJECT_VERSION)
libraries=$prefix/$(cached "$build" CMAKE_INSTALL_LIBDIR)

as_user() {
    env -i -C "$scratch/home" HOME="$scratch/home" PATH="$prefix/bin:/usr/bin:/bin" \
        PYTHONPATH="$prefix/$(cached "$build" RUBBLE_PYTHON_DIR)" "$@"
}

# By component, which leaves alone the install_manifest.txt of a real installation.
install_and_move() {
    for component in rubble mpi; do
        quietly cmake --install "$build" --prefix "$scratch/first" --component "$component"
    done
    if grep -rlF -e "$scratch" -e "$build" -e "$repository/" "$scratch/first"; then
        fail "the files above name the prefix, the build folder or the source"
    fi
    mv "$scratch/first" "$prefix"
}

check_find_package() {
    quietly cmake -S "$here/client" -B "$scratch/client" -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build "$scratch/client"
    expect "the package that was found" "$libraries/cmake/rubble" \
        "$(cached "$scratch/client" rubble_DIR)"
    expect "the CMake client's answer" "$version 10" "$(as_user "$scratch/client/client")"
}

check_pkg_config() {
    local -x PKG_CONFIG_PATH=$libraries/pkgconfig
    expect "pkg-config's version" "$version" "$(pkg-config --modversion rubble)"
    pkg-config --cflags --libs rubble | xargs cc "$here/client/client.c" -o "$scratch/plain"
    expect "the pkg-config client's answer" "$version 10" \
        "$(as_user env LD_LIBRARY_PATH="$libraries" "$scratch/plain")"
}

# Ranks that could not find the MPI part would each refuse to start.
check_ranks() {
    quietly as_user env OMPI_MCA_{pml=ob1,btl=self\,vader,oob_tcp_if_include=lo} \
        OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_ALLOW_RUN_AS_ROOT{,_CONFIRM}=1 \
        "$(cached "$build" MPIEXEC_EXECUTABLE)" -n 2 \
        rubble sweep -n 50 --steps 10 --vary world.seed=1..4 --out sweep
    expect "the lines of the sweep's table" 5 "$(wc -l <"$scratch/home/sweep/results.csv")"
}

check_manual() {
    local page=$scratch/page word
    as_user env MANWIDTH=200 man --warnings=w rubble >"$page" 2>"$scratch/warnings"
    expect "what man warns of" "" "$(cat "$scratch/warnings")"
    for word in $({ as_user rubble --help && as_user rubble scenes && as_user rubble params; } |
        tr -c 'a-zA-Z0-9._\n-' ' ' | tr -s ' ' '\n' | grep '[._-]' | sort -u); do
        [[ ${text:=$(<"$page")} == *"$word"* ]] || fail "the manual page lacks \"$word\""
    done
}

check_desktop() {
    local entry=$prefix/share/applications/rubble.desktop icon type
    expect "what is wrong with the desktop entry" "" "$(desktop-file-validate "$entry")"
    icon=$prefix/share/icons/hicolor/scalable/apps/$(sed -n 's/^Icon=//p' "$entry").svg
    [ -s "$icon" ] || fail "$icon is missing"
    as_user env XDG_DATA_HOME="$prefix/share" update-mime-database -n "$prefix/share/mime"
    type=$(sed -n 's/^MimeType=\(.*\);/\1/p' "$entry")
    grep -qF "$type:*.rubble" "$prefix/share/mime/globs" || fail "*.rubble is not of type $type"
}

mkdir "$scratch/home"
install_and_move
expect "the program's version" "rubble $version" "$(as_user rubble --version)"
cmp "$repository/src/packaging/completion.bash" "$prefix/share/bash-completion/completions/rubble"
check_find_package
check_pkg_config
check_manual
[ ! -e "$build/rubble-mpi" ] || check_ranks
if [ -e "$prefix/share/applications" ]; then
    check_desktop
    check_use "$prefix"
else
    check_python "$prefix"
fi
