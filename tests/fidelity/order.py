#!/usr/bin/env python3
"""Checks that each game's order.sql alone decides the order of its systems, whatever the order of its other files."""
import re
import subprocess
import sys
from pathlib import Path

GAMES = Path(__file__).resolve().parents[2] / "game"
FLAGS = {"doom": ["-iwad", "freedoom2.wad", "-warp", "1"], "frontier": ["--game", "frontier"]}
SCHEDULES = "SELECT schedule, string_agg(name, ' ' ORDER BY position) FROM catalog.systems GROUP BY schedule"


def code_of(path):
    return re.sub(r"--.*", "", path.read_text())


def faults(program, game):
    listed = [(schedule, re.findall(r"\w+", names)) for schedule, names
              in re.findall(r"ALTER SCHEDULE (\w+) ORDER \((.*?)\)", code_of(GAMES / game / "order.sql"), re.S)]
    rows = subprocess.check_output([program, "sql", *FLAGS[game], "--csv", "-t", "-c", SCHEDULES], text=True)
    installed = {schedule: names.split() for schedule, names in (row.split(",") for row in rows.splitlines())}
    if not installed:
        yield "it has no systems"
    for schedule, systems in installed.items():
        if [names for name, names in listed if name == schedule] != [systems]:
            yield f"order.sql must have one list for {schedule}, which runs {', '.join(systems)}"
    for path in (GAMES / game).rglob("*.sql"):
        for system in re.findall(r"SYSTEM\s+(\w+)\s+IN\s+\w+\s+(?:AFTER|BEFORE)\b", code_of(path), re.I):
            yield f"{system} in {path.name} has AFTER or BEFORE, but its place belongs in order.sql"


if __name__ == "__main__":
    sys.exit("\n".join(f"{game}: {fault}" for game in FLAGS for fault in faults(sys.argv[1], game)) or None)
