#!/usr/bin/env python3
"""Loading, reloading, unloading and saving mods: mods.py COLONNADE."""
import pathlib
import subprocess
import sys
import tempfile
import unittest

COLONNADE = str(pathlib.Path(sys.argv.pop(1)).resolve())
DOOM = ["-iwad", "freedoom2.wad", "-warp", "1"]
FIRST = """
    BEGIN;
    CREATE TYPE size AS ENUM ('small');
    CREATE TABLE prices (item TEXT PRIMARY KEY, price INTEGER, size size DEFAULT 'small');
    INSERT INTO prices (item, price) VALUES ('axe', 1), ('bow', 2), ('cap', 3);
    CREATE TABLE hints (hint TEXT);
    INSERT INTO hints VALUES ('old');
    CREATE TABLE sales (item TEXT REFERENCES prices);
    CREATE VIEW gone AS SELECT 1;
    COMMIT;
"""
SECOND = """
    CREATE TYPE size AS ENUM ('large', 'small');
    CREATE TABLE prices (item TEXT PRIMARY KEY, price INTEGER, size size DEFAULT 'small');
    INSERT INTO prices (item, price) VALUES ('axe', 10), ('bow', 20);
    CREATE TABLE hints (hint TEXT);
    INSERT INTO hints VALUES ('new');
    CREATE TABLE sales (item TEXT REFERENCES prices, count INTEGER NOT NULL DEFAULT 7);
"""
RULES = """
    UPDATE weapon_defs SET pellet_count = 9 WHERE name = 'shotgun';
    CREATE OR REPLACE FUNCTION eye_height() RETURNS INTEGER RETURN fixed(30);
    ALTER SYSTEM apply_friction DISABLE;
    CREATE SYSTEM early IN own_schedule AS DELETE FROM hits WHERE FALSE;
    CREATE PROCEDURE run_own() LANGUAGE plpgsql AS $$ BEGIN RUN SCHEDULE own_schedule; END $$;
"""
SHOW = """
    SELECT pellet_count, eye_height() >> 16, (SELECT enabled FROM catalog.systems WHERE name = 'apply_friction')
    FROM weapon_defs WHERE name = 'shotgun';
"""


class Mods(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def sql(self, script, *flags, error=None):
        done = subprocess.run([COLONNADE, "sql", *flags, "--csv", "-t", "-f", "-"], input=script, text=True,
                              cwd=self.folder, capture_output=True)
        if error:
            self.assertIn(error, done.stderr)
        else:
            self.assertEqual(done.stderr, "")
        return done.stdout.split()

    def play_first(self):
        self.write("shop.sql", FIRST)
        self.sql("\\reload shop.sql\nINSERT INTO sales VALUES ('axe'); UPDATE prices SET price = 5 WHERE item = 'bow';"
                 "SAVE TO 'a.save';", "--bare")

    def test_a_reload_follows_the_file_and_keeps_what_play_wrote(self):
        self.play_first()
        self.write("shop.sql", SECOND)
        rows = self.sql("\\reload shop.sql\n\\reload shop.sql\nSELECT * FROM prices ORDER BY 1; SELECT * FROM hints;"
                        "SELECT * FROM sales; SELECT * FROM gone;", "--open", "a.save", error='"gone" does not exist')
        self.assertEqual(rows, ["axe,10,small", "bow,5,small", "new", "axe,7"])

    def test_a_failed_reload_changes_nothing(self):
        self.play_first()
        for script, error in ((SECOND + "SELECT 1 / 0;", "division by zero"), (SECOND + "ROLLBACK;", "one transaction"),
                              (SECOND.replace("axe", "adze"), "foreign key")):
            self.write("shop.sql", script)
            rows = self.sql("\\reload shop.sql\nSELECT * FROM hints, sales, gone;", "--open", "a.save", error=error)
            self.assertEqual(rows, ["old,axe,1"])

    def test_a_later_mod_outlasts_the_reload_of_an_earlier_one(self):
        self.write("shop.sql", FIRST)
        self.write("more.sql", "ALTER TYPE size ADD VALUE 'huge'; INSERT INTO prices VALUES ('oar', 4, 'huge');")
        rows = self.sql("\\reload shop.sql\n\\reload more.sql\n\\reload shop.sql\nSAVE TO 'a.save'; LOAD FROM 'a.save';"
                        "SELECT size FROM prices WHERE item = 'oar';\n\\unload more.sql\nSELECT count(*) FROM prices;"
                        "SELECT name FROM catalog.mods;", "--bare")
        self.assertEqual(rows, ["huge", "3", "shop.sql"])

    def test_unloading_gives_the_game_back(self):
        self.write("rules.sql", RULES)
        rows = self.sql(SHOW + "\\unload rules.sql\n" + SHOW + "CALL tic();", *DOOM, "--mod", "rules.sql")
        self.assertEqual(rows, ["9,30,f", "7,41,t"])

    def test_named_mods_win_over_a_save(self):
        self.write("rules.sql", RULES)
        self.sql("SAVE TO 'old.save';\n\\unload rules.sql\nSAVE TO 'none.save';", *DOOM, "--mod", "rules.sql")
        self.write("rules.sql", "UPDATE weapon_defs SET pellet_count = pellet_count + 1 WHERE name = 'shotgun';")
        rows = self.sql(SHOW + "LOAD FROM 'none.save';" + SHOW + "LOAD FROM 'old.save';" + SHOW,
                        "--open", "old.save", "--mod", "./rules.sql")
        self.assertEqual(rows, ["8,41,t"] * 3)


unittest.main()
