#!/bin/sh
# Plays maps at random under soak.sql, and requires the same world with SIMD and without.
# Usage: soak.sh COLONNADE TICS [MAP...], where a MAP is like E1M1 or MAP01. By default, all of Freedoom's.
set -eu
binary=$1
tics=$2
shift 2
if [ $# -eq 0 ]; then
    for map in $(seq -f MAP%02g 32) $(for episode in 1 2 3 4; do seq -f "E${episode}M%g" 9; done); do
        set -- "$@" "$map"
    done
fi

play() {
    case $1 in
    MAP*) game="-iwad freedoom2.wad -warp ${1#MAP}" ;;
    *) game="-iwad freedoom1.wad -warp $(echo "$1" | tr EM '  ')" ;;
    esac
    # shellcheck disable=SC2086
    "$binary" sql $game -skill 4 --mod "$(dirname "$0")/soak.sql" --csv -t \
        -c "CALL soak($tics)" -c "SELECT level_time(), hash FROM world_hash"
}

status=0
for map; do
    if with=$(play "$map") && without=$(COLONNADE_SIMD=off play "$map") && [ "$with" = "$without" ]; then
        echo "$map: $with"
    else
        echo "$map: FAILED" >&2
        status=1
    fi
done
exit $status
