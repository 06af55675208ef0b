#!/bin/sh
# Uses release 1.0's command line, but for the options that draw. Takes the folder of stored files
# and the program.
set -eu
stored=$1 rubble=$2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

fail() {
    echo "$*" >&2
    exit 1
}

# exits STATUS ARGUMENT...
exits() {
    expected=$1 status=0
    shift
    "$rubble" "$@" >out 2>err || status=$?
    [ "$status" = "$expected" ] || fail "rubble $* gave $status: $(cat err)"
}

# holds FILE PATTERN
holds() {
    grep -Eq -- "$2" "$1" || fail "$1 lacks $2"
}

# last FILE COLUMN VALUE
last() {
    found=$(awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i }
                                  { value = $at } END { printf "%.10g", value }' "$1")
    [ "$found" = "$3" ] || fail "$2 ends as $found in $1, not $3"
}

exits 0 --version
holds out '[0-9]+\.[0-9]+\.[0-9]+'
exits 0 --help
exits 0 scenes
holds out '^ *asteroid '
exits 0 params
holds out 'contact\.gamma'
exits 0 params --markdown
holds out '^#'
exits 2 run --set no.such=1
exits 2 run no-such-scene

exits 0 run -n 20 --k 1e5 --gamma 100 --dt 0.001 --integrator rk4 --dim 3 --seed 2 --threads 1 \
    --set gravity.method=direct --until "6 min" --json --save end.csv --save end.ini \
    --log log.csv --log-every 0.05 --trajectory run.dump --trajectory-every "3 min" \
    --paths paths.csv --paths-of 3,7..8 --paths-every 0.05 \
    --checkpoint run.rubble --checkpoint-every 60
for entry in '"steps": *100,' '"grains": *20,' '"k": *100000,' '"integrator": *"rk4"' \
    '"momentum": *\[[^],]*,[^],]*,[^],]*\]' '"energy_error":' '"step_seconds":'; do
    holds out "$entry"
done
last log.csv steps 100
last log.csv gamma 100
last end.csv id 19
last paths.csv time 0.1
[ "$(wc -l <log.csv)" -eq 4 ] || fail "the log has not three rows"
[ "$(grep -c TIMESTEP run.dump)" -eq 3 ] || fail "the trajectory has not three frames"

exits 0 run end.ini --save again.csv
cmp end.csv again.csv
exits 0 run run.rubble --steps 5
holds out '^steps +105$'
exits 0 run "$stored/pair.csv" --steps=0 --set gravity.G=100 --save forces.csv
last forces.csv fgx 6

exits 0 sweep "$stored/pair.csv" --vary contact.k=1e4,2e4 --vary world.seed=1..2 --steps 3 \
    --jobs 2 --out grid
[ "$(wc -l <grid/results.csv)" -eq 5 ] || fail "the sweep has not four rows"
last grid/results.csv world.seed 2
last grid/results.csv steps 3
