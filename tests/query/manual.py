#!/usr/bin/env python3
"""Runs a page's SQL examples in one session: manual.py COLONNADE PAGE [FLAGS OF `colonnade sql`].

A block must print exactly its `-- => ` lines, as CSV. An error counts as its first line, "error: ...".
"""
import os
import re
import subprocess
import sys
import tempfile

MARK = "-- next --"


def main(colonnade, page, *flags):
    with open(page, encoding="utf-8") as file:
        blocks = re.findall("^```sql\n(.*?)^```", file.read(), re.M | re.S)
    script = "".join(f"{block}SELECT '{MARK}';\n" for block in blocks)
    command = [os.path.abspath(colonnade), "sql", *flags, "--csv", "-t", "-f", "/dev/stdin"]
    with tempfile.TemporaryDirectory() as folder:
        output = subprocess.run(command, cwd=folder, input=script, encoding="utf-8",
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    parts = output.split(MARK + "\n")[:-1]
    if not blocks or len(parts) != len(blocks):
        sys.exit(f"{len(parts)} of {len(blocks)} examples ran:\n{output[-2000:]}")
    failures = 0
    for block, part in zip(blocks, parts):
        printed = re.sub(r"^.*?(error: .*\n)((  .*|(hint|context): .*)\n)*", r"\1", part, flags=re.M).splitlines()
        if printed != re.findall("-- => (.*)", block):
            print(f"{block}printed:\n{part}")
            failures += 1
    print(f"{len(blocks) - failures} of {len(blocks)} examples are right")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
