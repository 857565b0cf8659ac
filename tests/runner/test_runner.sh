#!/bin/sh
# Each kind of wrong expectation makes the runner fail, and its right twin does not.
set -u
runner=$1
file=$(mktemp --suffix .test)
trap 'rm -f "$file"' EXIT

expect() {
    printf '%b\n' "$2" >"$file"
    "$runner" "$file" >/dev/null 2>&1
    [ $? -eq "$1" ] || { printf 'expected status %s from:\n%b\n' "$1" "$2"; exit 1; }
}
twins() { expect 0 "$1$2" && expect 1 "$1$3"; }

twins 'statement ok\nSELECT 1 / ' 1 0
twins 'statement error\nSELECT 1 / ' 0 1
twins 'statement error ' '22012\nSELECT 1 / 0' '22003\nSELECT 1 / 0'
twins 'query error\nSELECT 1 / 0\n----\n' 'by zero' 'by one'
twins 'statement count ' '1\nCREATE TABLE t (a INT); INSERT INTO t VALUES (1)' '2\nCREATE TABLE t (a INT); INSERT INTO t VALUES (1)'
twins 'query II\nSELECT 1, 2\n----\n' '1\t2' '1 3'
twins 'query II\nSELECT 1, 2\n----\n' '1\n2' '1\n2\n3'
twins 'query I\nSELECT 1\n----\n' '1' ''
twins 'query I' '\nSELECT 1\n----\n1' 'I\nSELECT 1\n----\n1'
twins 'query I ' 'rowsort\nVALUES (2), (1)\n----\n1\n2' 'nosort\nVALUES (2), (1)\n----\n1\n2'
twins 'query I\nSELECT 1\n----\n1 values hashing to b026324c6904b2a9cb4b88d6d61c81d' 1 2
twins 'query I nosort same\nSELECT 1\n\nquery I nosort same\nSELECT ' 1 2
expect 1 'statment ok\nSELECT 1'
