#!/bin/sh
# Runs SQLite's sqllogictest files where they lie, with the runner that is named. One record is allowed to fail:
# it expects NULLIF(integer, avg(...)) to stay an integer, where PostgreSQL's typing makes it a fraction.
corpus=$(dirname "$0")/../../../shared/sqllogictest
[ -d "$corpus" ] || { echo "$corpus is not there"; exit 77; }
exec "$1" --allow 1 "$corpus"
