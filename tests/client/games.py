"""Games of one's own, without a window: the contract, the examples of docs/ and their recordings."""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
ROOT = Path(__file__).parents[2]
ROCKS = ROOT / "docs/examples/rocks"
TIC = "CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$ BEGIN END $$;"
FRAME = "CREATE VIEW frame AS SELECT 1 AS x, 0 AS y, 0x102030 AS rgb;"


class Games(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *words, status=0):
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, env=os.environ | {"XDG_DATA_HOME": str(self.folder)},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=100)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def ask(self, flags, *statements):
        return self.call(*flags, "--csv", "-t", *[word for sql in statements for word in ("-c", sql)]).stdout.split()

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def recording(self, *tics):
        lines = [f"\t{controls}\t\t\t0\t0\t0\t0\t0\t0\n" for controls in tics]
        return self.write("r.lmp", "Colonnade input 1 1 7 0\n" + "".join(lines))

    def test_the_tutorial_is_its_example_and_is_short(self):
        source = (ROCKS / "rocks.sql").read_text()
        shown = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
        self.assertEqual(" ".join(shown).split(), source.split())
        self.assertLess(source.count("\n"), 150)

    def test_rocks_break_and_a_replay_has_the_same_dice(self):
        replay = ["replay", self.recording(*["use turn_left"] * 400), "--game", ROCKS]
        questions = ["SELECT min(radius) < 16 FROM rock JOIN body USING (entity)", "SELECT count(*) FROM ship",
                     "SELECT count(DISTINCT rgb) > 5 FROM frame", "SELECT sum(x) FROM body"]
        answers = self.ask(replay, *questions)
        self.assertEqual(answers[:3], ["t", "1", "t"])
        self.assertEqual(self.ask(replay, *questions), answers)

    def test_a_snake_turns_and_eats_the_apple_that_a_click_has_dropped(self):
        tics = ["mouse_left\t\t25\t29", "down\t\t\t", "down\t\t\t"]
        self.write("r.lmp", "Colonnade input 1 1 7 0\n" + "".join(tic + "\t0" * 6 + "\n" for tic in tics))
        self.assertEqual(self.ask(["replay", "r.lmp", "--game", ROOT / "docs/examples/snakes.sql"],
                                  "SELECT x, y, size FROM snakes"), ["6,7,4"])

    def test_the_swarm_moves_100000_entities(self):
        self.assertEqual(self.ask(["sql", "--game", ROOT / "docs/examples/swarm.sql"], "\\step 1",
                                  "CREATE TABLE was AS SELECT * FROM mote", "\\step 3",
                                  "SELECT count(*) FROM mote JOIN was USING (entity) WHERE mote.x <> was.x",
                                  "SELECT count(*) FROM frame")[-2:], ["100000", "100000"])

    def test_a_game_is_told_what_it_lacks(self):
        for sql, cause in [(FRAME, "no procedure tic()"), (TIC, 'no view "frame"'), (TIC + "\nSELECT 1 +;", "g.sql"),
                           (TIC + FRAME.replace("rgb", "colour"), "x, y and rgb")]:
            self.assertIn(cause, self.call("sql", "--game", self.write("g.sql", sql), status=1).stderr)
        self.assertIn("gone.sql", self.call("sql", "--game", "gone.sql", status=1).stderr)
        self.assertIn("no tic()", self.call("replay", self.recording(), "--game", "frontier", status=1).stderr)
        self.call("sql", "--game", "g.sql", "-warp", "1", status=2)

    def test_pixels_that_a_frame_leaves_out_are_black(self):
        game = self.write("g.sql", "\ufeffUPDATE host.game SET width = 2, height = 1;\r\n" + TIC + FRAME)
        self.call("replay", self.recording("", ""), "--game", game, "--frames", "frames")
        self.assertEqual((self.folder / "frames").read_bytes(), b"\0\0\0\x10\x20\x30" * 2)

    def test_a_recording_may_be_cut_short_but_not_damaged(self):
        game = ["--game", self.write("g.sql", TIC + FRAME)]
        whole = (self.folder / self.recording("fire", "use")).read_text()
        self.assertEqual(self.ask(["replay", self.write("r.lmp", whole[:-3]), *game], "TABLE host.controls"),
                         ["0,fire"])
        self.assertIn("line 4", self.call("replay", self.write("r.lmp", whole + "?\n"), *game, status=1).stderr)
        self.assertIn("--game", self.call("replay", "r.lmp", status=1).stderr)

    def test_files_beside_a_game_are_rows_and_a_broken_one_is_named(self):
        shutil.copy(ROCKS / "rock.png", self.folder / "it's.PNG")
        shutil.copy(ROCKS / "bang.wav", self.folder)
        (self.folder / "cut.png").write_bytes((ROCKS / "rock.png").read_bytes()[:100])
        self.write("1.sql", TIC)
        self.write("2.sql", FRAME)
        self.assertIn("cut.png", self.call("sql", "--game", ".").stderr)
        self.assertEqual(self.ask(["sql", "--game", "."], "TABLE host.pictures", "SELECT sound FROM host.sound_files",
                                  "SELECT count(*) BETWEEN 500 AND 1000 FROM host.pixels"), ["it's,32,32", "bang", "t"])

    def test_a_save_finds_its_game_and_time_runs_back(self):
        state = "SELECT host.now(), sum(x) FROM body"
        answers = self.ask(["sql", "--game", ROCKS], "\\step 5", state, "SAVE TO 's.save'", "\\step 3", state,
                           "REWIND TO 5", state)
        self.assertEqual(answers[0], answers[2])
        self.assertEqual(self.ask(["sql", "--open", "s.save"], state, "\\step 3", state), answers[:2])

    def test_a_folder_is_one_game_whose_rows_outlast_a_move_between_its_files(self):
        (self.folder / "game").mkdir()
        self.write("game/1.sql", "CREATE TABLE t (a INTEGER) -- with no semicolon")
        self.write("game/2.sql", TIC + FRAME)
        self.ask(["sql", "--game", "game"], "INSERT INTO t VALUES (7)", "SAVE TO 's.save'")
        os.renames(self.folder / "game", self.folder / "new/game")
        (self.folder / "new/game/1.sql").unlink()
        self.write("new/game/3.sql", "CREATE TABLE t (a INTEGER, b INTEGER DEFAULT 8);")
        self.assertEqual(self.ask(["sql", "--game", "new/game", "--open", "s.save"], "TABLE t"), ["7,8"])
        self.write("new/game/4.sql", "SELECT 1;\n\nSELECT oops;")
        self.assertIn("new/game/4.sql:3", self.call("sql", "--game", "new/game", status=1).stderr)

    def test_the_client_names_no_table_of_dooms(self):
        dooms = set(re.findall(r"CREATE (?:TABLE|VIEW|COMPONENT) ([\w.]+)",
                               "".join(path.read_text() for path in (ROOT / "game/doom").rglob("*.sql"))))
        self.assertIn("screen.requests", dooms)
        for path in (ROOT / "client").rglob("*.[ch]"):
            if path.parent.name != "cli":
                named = set(re.findall(r"(?:FROM|INTO|UPDATE|JOIN) ([\w.]+)", path.read_text())) & dooms
                self.assertEqual({name for name in named if not name.startswith("api.")} - {"frame"}, set(), path)


unittest.main()
