#!/usr/bin/env python3
"""The journal of a title demo agrees with the game's own tallies, and the console's tour runs: journal.py COLONNADE."""
import pathlib
import subprocess
import sys
import tempfile
import unittest

COLONNADE = str(pathlib.Path(sys.argv.pop(1)).resolve())
EXAMPLES = pathlib.Path(__file__).resolve().parents[2] / "docs" / "examples"
AGREEMENT = """
    SELECT 'counted',
           kills = (SELECT count(*) FROM journal.kills JOIN thing_defs ON name = victim WHERE counts_as_kill),
           kills > 5, level_time() = (SELECT count(*) FROM journal.path),
           (SELECT count(weapon) = count(*) FILTER (WHERE killer = 'player') FROM journal.kills),
           (SELECT count(DISTINCT rgb) > 100 FROM journal.heat_map)
    FROM player_state
"""


def colonnade(folder, *words):
    done = subprocess.run([COLONNADE, *words, "-iwad", "freedoom2.wad", "--csv", "-t"], cwd=folder, text=True,
                          capture_output=True)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout.splitlines()


class Questions(unittest.TestCase):
    def test_the_journal(self):
        with tempfile.TemporaryDirectory() as folder:
            lines = colonnade(folder, "replay", "DEMO1", "--mod", EXAMPLES / "journal.sql",
                              "-f", EXAMPLES / "journal_queries.sql", "-c", AGREEMENT)
            self.assertEqual(lines[-1], "counted,t,t,t,t,t")
            self.assertEqual(pathlib.Path(folder, "heat.png").read_bytes()[:4], b"\x89PNG")

    def test_the_tour(self):
        tour = [word for number in range(1, 9) for word in ("-c", f"\\examples {number}")]
        lines = colonnade(None, "sql", "-c", "\\d", "-c", "help", *tour, "-c", "\\d position",
                          "-c", "SELECT pellet_count FROM weapon_defs WHERE name = 'pistol'")
        self.assertRegex(lines[0], r"^public,ammunition,table,4,.How much")
        self.assertEqual(lines.count("-- 1. Where you are"), 2)
        self.assertIn("x,integer,not null,,Fixed point: fixed(64) is 64 map units", lines)
        self.assertEqual(lines[-1], "500")


unittest.main()
