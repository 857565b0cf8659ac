"""Fails if a test, or a case within one, was skipped in the last `meson test`: skips.py BUILD [EXCUSED TEST...]."""
import json
import re
import sys
from pathlib import Path

# How Python's unittest and cmocka report a skipped case, in a program that passes.
SKIPPED_CASE = re.compile(r"^OK \(.*skipped=\d+|^\[ +SKIPPED +\]|# SKIP", re.MULTILINE)


def main(build: str, *excused: str) -> bool:
    has_failed = False
    for line in Path(build, "meson-logs", "testlog.json").read_text().splitlines():
        test = json.loads(line)
        if test["result"] == "SKIP" or SKIPPED_CASE.search(f"{test.get('stdout', '')}\n{test.get('stderr', '')}"):
            is_excused = test["name"].split(" / ")[-1] in excused  # after the project and the suite
            print(f"{'warning' if is_excused else 'error'}: all or part of the test \"{test['name']}\" was skipped")
            has_failed |= not is_excused
    return has_failed


sys.exit(main(*sys.argv[1:]))
