#!/usr/bin/env python3
"""Saves and rewinds of real games: games.py COLONNADE."""
import os
import random
import shutil
import subprocess
import sys
import tempfile
import unittest

COLONNADE = os.path.abspath(sys.argv.pop(1))
HERE = os.path.dirname(os.path.abspath(__file__))
DOOM = ["-iwad", "freedoom2.wad"]
MOD = """
    UPDATE weapon_defs SET pellet_count = 9 WHERE name = 'pistol';
    UPDATE players SET is_god = TRUE;
    CREATE COMPONENT age (tics INTEGER NOT NULL DEFAULT 0);
    INSERT INTO age (entity) SELECT entity FROM health;
    CREATE SYSTEM grow_old IN tic_end AS UPDATE age SET tics = tics + 1;
    CREATE OR REPLACE FUNCTION eye_height() RETURNS INTEGER RETURN fixed(30);
"""
WORLD = """
    SELECT level_time(); SELECT * FROM thing_state; SELECT * FROM player_state;
    SELECT * FROM sectors; SELECT * FROM age;
    SELECT sum(rgb::BIGINT * (x + 7 * y)) FROM frame;
"""


def tics(seed, count):
    """Runs, turns, shoots and uses."""
    dice = random.Random(seed)
    return "".join(
        f"CALL give_command(0, 50, {dice.randint(-40, 40)}, {dice.randint(-600, 600)}, {dice.randint(0, 3)});"
        + "CALL tic();" * 10 for _ in range(count // 10))


class Games(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def attempt(self, script, *flags):
        return subprocess.run([COLONNADE, "sql", *flags, "--csv", "-t", "-f", "-"], input=script, text=True,
                              cwd=self.folder, capture_output=True)

    def sql(self, script, *flags):
        done = self.attempt(script, *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("warning", done.stderr)
        return done.stdout

    def test_a_loaded_or_rewound_game_goes_on_as_the_original(self):
        for level in (1, 9, 16):
            with self.subTest(level=level):
                flags = [*DOOM, "-warp", str(level), "-skill", "4"]
                start, rest = MOD + tics(level, 200), tics(0, 200) + WORLD
                expected = self.sql(start + "SAVE TO 'save';" + rest, *flags)
                self.assertEqual(self.sql(rest, "--open", "save"), expected)
                other_game = "ALTER SYSTEM apply_friction DISABLE; UPDATE thing_defs SET speed = 1;" + tics(1, 30)
                self.assertEqual(self.sql(other_game + "LOAD FROM 'save';" + rest, *DOOM, "-warp", "3"), expected)
                self.assertEqual(self.sql(start + tics(2, 350) + "REWIND TO 200;" + rest, *flags), expected)

    def test_the_first_format_still_opens(self):
        """The file is of MAP01, with MOD, after 100 tics. Never write it again."""
        done = self.attempt("SELECT level_time(), eye_height() >> 16, pellet_count FROM weapon_defs "
                            "WHERE name = 'pistol';"
                            + tics(0, 50) + "SELECT max(tics) FROM age; SELECT count(*) FROM frame;",
                            "--open", f"{HERE}/doom-version-1.save", *DOOM)
        if "which is not the same as" in done.stderr:
            self.skipTest("this is another release of Freedoom")
        self.assertEqual((done.stderr, done.stdout), ("", "100,30,9\n150\n64000\n"))

    def test_a_past_tic_can_be_queried(self):
        then = self.sql(tics(1, 50) + "SELECT * FROM position", *DOOM)
        self.assertEqual(self.sql(tics(1, 50) + tics(2, 100) + "SELECT * FROM position AS OF 50", *DOOM), then)

    def test_a_save_holds_no_wad_and_refuses_another(self):
        self.sql("SAVE TO 'save'", *DOOM)
        self.assertLess(os.path.getsize(f"{self.folder}/save"), 100_000)
        done = self.attempt("CALL tic(); LOAD FROM 'save'; SELECT level_time(), name FROM wad.map", "-iwad",
                            "freedoom1.wad")
        self.assertEqual((done.returncode, done.stdout), (1, "1,E1M1\n"))
        self.assertRegex(done.stderr, "freedoom2.wad.*not the same.*freedoom1.wad")

    def test_a_moved_wad_is_asked_for(self):
        with open(f"{self.folder}/extra.wad", "wb") as file:
            file.write(b"PWAD\0\0\0\0\x0c\0\0\0")
        self.sql("SAVE TO 'save'", *DOOM, "-file", "extra.wad")
        self.assertEqual(self.sql("SELECT count(*) FROM wad.files", "--open", "save"), "2\n")
        shutil.move(f"{self.folder}/extra.wad", f"{self.folder}/moved.wad")
        self.assertRegex(self.attempt("", "--open", "save").stderr, "extra.wad.*no longer there\nhint:.*-file")
        self.assertEqual(self.sql("SELECT count(*) FROM wad.files", "--open", "save", "-file", "moved.wad"), "2\n")

    def test_a_patch_is_kept_without_its_file(self):
        with open(f"{self.folder}/imps.deh", "w") as file:
            file.write("Patch File for DeHackEd v3.0\n\nThing 12 (Imp)\nHit points = 777\n")
        query = "SELECT * FROM thing_defs WHERE id = 11;"
        patched = self.sql(query + "SAVE TO 'save'", *DOOM, "-deh", "imps.deh")
        self.assertIn("777", patched)
        self.assertEqual(self.sql(query, "--open", "save"), patched)

    def test_the_window_keeps_the_world_before_a_failed_tic(self):
        with open(f"{self.folder}/faulty.sql", "w") as file:
            file.write("CREATE SYSTEM faulty IN tic_end AS UPDATE game SET seed = 1 / (3 - level_time());")
        with open(f"{self.folder}/demo.lmp", "wb") as file:
            file.write(bytes([109, 2, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0]) + bytes(4 * 10) + b"\x80")
        done = subprocess.run([COLONNADE, *DOOM, "--mod", "faulty.sql", "-timedemo", "demo.lmp", "-nosound"],
                              cwd=self.folder,
                              env={"HOME": self.folder, "SDL_VIDEODRIVER": "dummy"}, text=True, capture_output=True,
                              timeout=60)
        self.assertEqual(self.sql("SELECT level_time()", "--open", done.stderr.split("--open ")[1].split("\n")[0]),
                         "3\n")

    def test_frontier_goes_on_too(self):
        rest = "CALL play.go('east'); SELECT * FROM land.map ORDER BY 1, 2, 3, 4;"
        expected = self.sql("CALL play.begin('ann'); SAVE TO 'save';" + rest, "--game", "frontier")
        self.assertTrue(expected.endswith(self.sql(rest, "--open", "save")))


unittest.main()
