#!/usr/bin/env python3
"""Files that version 0.1.0 wrote must play on as they did then: released.py COLONNADE.

digests.txt holds a digest of the world and of the frames for each second of play. Neither it nor the files
are ever written again. `released.py COLONNADE --print` shows what a program makes of them.
"""
import hashlib
import random
import subprocess
import sys
import tempfile
import unittest
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

COLONNADE = Path(sys.argv.pop(1)).resolve()
HERE = Path(__file__).resolve().parent
SECOND = 35
FRAME_BYTES = 320 * 200 * 3
DOOM_1, DOOM_2 = ["-iwad", "freedoom1.wad"], ["-iwad", "freedoom2.wad"]
WAVES = ["--order", "waves"]

WORLD = """
    SELECT 0, entity, type, x, y, z, angle, health, state FROM thing_state
    UNION ALL SELECT 1, player, momx, momy, viewz, health, armor, weapon, kills FROM player_state
    UNION ALL SELECT 2, player, bullets, shells, cells, rockets, items, secrets, 0 FROM player_state
    UNION ALL SELECT 3, id, floor_height, ceiling_height, light_level, 0, 0, 0, 0 FROM sectors
    UNION ALL SELECT 4, level_time(), 0, 0, 0, 0, 0, 0, 0
    ORDER BY 1, 2"""
FRAME = "SELECT x, y, rgb FROM frame ORDER BY y, x"
ROLES = "SELECT name, can_log_in, has_password FROM catalog.roles ORDER BY 1"
LAND = "SELECT map, x, y, z, land FROM land.map ORDER BY 1, 2, 3, 4"


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def replay(name, *flags):
    with tempfile.NamedTemporaryFile() as frames:
        command = [COLONNADE, "replay", name, *flags, *WAVES, "--query", WORLD, "--frames", frames.name]
        rows = subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE).stdout
        tics = rows.split(b"\n4,")
        for first in range(0, len(tics) - 1, SECOND):
            yield digest(b"".join(tics[first:first + SECOND])), digest(frames.read(SECOND * FRAME_BYTES))


def play_on(name, seconds, world, picture, *flags):
    """Runs each second's statements, and then the queries `world` and `picture`."""
    script = "".join(f"{second} {world}; SELECT 'cut'; {picture}; SELECT 'cut';" for second in seconds)
    done = subprocess.run([COLONNADE, "sql", "--open", name, *flags, "--csv", "-t", "-f", "-"], cwd=HERE,
                          input=script.encode(), capture_output=True)
    assert b"warning" not in done.stderr, done.stderr
    digests = [digest(part) for part in done.stdout.split(b"cut\n")]
    return zip(digests[::2], digests[1::2])


def fights(name, tic="CALL tic();", also="SELECT"):
    dice = random.Random(1)
    seconds = ["".join(f"CALL give_command(0, 50, {dice.randint(-40, 40)}, {dice.randint(-600, 600)}, "
                       f"{dice.randint(0, 3)});" + tic * 7 for _ in range(5)) for _ in range(12)]
    return play_on(name, ["", *seconds], f"{WORLD}; {also}", FRAME, *DOOM_2)


def journey(name, hero):
    turns = [f"SET SESSION AUTHORIZATION {hero};" + f"CALL play.go('{way}'); CALL play.fight(); CALL play.take();" * 5
             for way in ["north", "east", "east", "south", "south", "south", "east", "west"]]
    return play_on(name, turns, "TABLE play.me; TABLE play.map", f"SET SESSION AUTHORIZATION DEFAULT; {LAND}; {ROLES}")


PLAYS = {
    "fight.lmp": lambda name: replay(name, *DOOM_2),
    "nightmare.lmp": lambda name: replay(name, *DOOM_1),
    "duel.lmp": lambda name: replay(name, *DOOM_2),
    "icon.lmp": lambda name: replay(name, *DOOM_2),
    "modded.lmp": lambda name: replay(name, *DOOM_2, "--mod", "mod.sql"),
    "fight.save": fights,
    "modded.save": lambda name: fights(name, also="TABLE whole_diary ORDER BY 1; TABLE tempers ORDER BY 1"),
    "match.data": lambda name: fights(name, "CALL match.tic();", f"TABLE api.scoreboard; TABLE notes; {ROLES}"),
    "frontier.save": lambda name: journey(name, "owner"),
    "frontier.data": lambda name: journey(name, "bob"),
}


def play_all():
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(PLAYS, pool.map(lambda name: list(PLAYS[name](name)), PLAYS)))


class Released(unittest.TestCase):
    def test_each_file_plays_on_as_it_did(self):
        kept = defaultdict(list)
        for line in (HERE / "digests.txt").read_text().splitlines():
            name, _, world, frames = line.split()
            kept[name].append((world, frames))
        for name, seconds in play_all().items():
            with self.subTest(name):
                for second, (got, wanted) in enumerate(zip(seconds, kept[name], strict=True)):
                    self.assertEqual(got[0], wanted[0], f"the world differs in second {second}")
                    self.assertEqual(got[1], wanted[1], f"the picture differs in second {second}")

    def test_saved_sql_keeps_the_numbers_that_it_had(self):
        """The save is written now and marked as of format 1, which holds the same text as was typed."""
        definitions = """
            CREATE TABLE t (g BIGINT, half INTEGER DEFAULT 2.5 CHECK (half = round(2.5) OR half = 3));
            INSERT INTO t (g) VALUES (1), (2), (4);
            CREATE FUNCTION f(x NUMERIC) RETURNS TEXT LANGUAGE sql AS 'SELECT x / 8 || '' 1.50 '' || -1.50';
            CREATE FUNCTION p() RETURNS TEXT LANGUAGE plpgsql AS $$
            DECLARE v DECIMAL := 0.29; BEGIN SET my.value = 1.50; RETURN floor(v * 100); END $$;
            CREATE FUNCTION now() RETURNS BIGINT RETURN -9223372036854775808;
            CREATE VIEW v AS SELECT sum(g), pg_catalog.sum(g) / 2 AS halved, avg(g), var_pop(g), round(7, 1) / 2 AS r,
                div(7, 2) / 2 AS d, 2.5::INTEGER AS i, f(1), now()::TEXT FROM t"""
        with tempfile.TemporaryDirectory() as folder:
            def run(*flags):
                return subprocess.run([COLONNADE, "sql", *flags, "--csv", "-t"], cwd=folder, check=True, text=True,
                                      stdout=subprocess.PIPE).stdout.splitlines()

            run("--bare", "-c", definitions, "-c", "SAVE TO 'old'")
            with open(f"{folder}/old", "r+b") as file:
                file.seek(8)
                file.write(b"\1")
            run("--open", "old", "-c", "SAVE TO 'new'")
            for name in ("old", "new"):
                lines = run("--open", name, "-c", "TABLE v; SELECT p(); INSERT INTO t VALUES (0) RETURNING half")
                self.assertEqual(lines, ["7,3,2.3333333333333335,1.5555555555555556,3.5,1,2,0.125 1.50 -1.5,"
                                         "-9223372036854775808", "28", "2"])


if sys.argv[1:] == ["--print"]:
    for played, its_seconds in play_all().items():
        for number, pair in enumerate(its_seconds):
            print(played, number, *pair)
else:
    unittest.main()
