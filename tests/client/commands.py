"""`colonnade sql` and `colonnade replay`, as a user at a shell meets them."""
import csv
import io
import os
import pty
import re
import select
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
DOCS = Path(__file__).parents[2] / "docs"
GAME = ("-iwad", "freedoom1.wad")
FRAME_SIZE = 320 * 200 * 3


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")}
        self.env |= {"XDG_DATA_HOME": folder.name, "XDG_RUNTIME_DIR": folder.name, "TERM": "dumb"}

    def call(self, *words, status=0, stdin=""):
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, env=self.env, input=stdin, capture_output=True,
                              text=True, timeout=100)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name


class Flags(Case):
    def test_wrong_calls_exit_with_2_and_say_why(self):
        for words, cause in [
            (["-nomonster"], 'Did you mean "-nomonsters"'),
            (["sqll"], 'Did you mean "sql"'),
            (["-skill", "6"], "from 1 to 5"),
            (["-geometry", "wide"], "such as"),
            (["replay"], "demo is missing"),
            (["sql", "-c"], "needs a value"),
            (["sql", "--bare", "-warp", "1"], "cannot be used together"),
            (["sql", "--game", "heretic"], "doom or frontier"),
            (["sql", *GAME, "-warp", "MAP01"], "-warp E1M3"),
        ]:
            self.assertIn(cause, self.call(*words, status=2).stderr)

    def test_missing_files_exit_with_1_and_are_named(self):
        for words in (["sql", "-iwad", "gone"], ["sql", "--bare", "-f", "gone"], ["replay", "gone"],
                      ["sql", "--open", "gone"]):
            self.assertIn("gone", self.call(*words, status=1).stderr)

    def test_without_a_display_it_says_what_to_do(self):
        self.assertIn("colonnade sql", self.call(*GAME, status=1).stderr)

    def test_every_flag_is_in_the_manual_page(self):
        manual = (DOCS / "colonnade.6").read_text().replace("\\-", "-")
        flags = re.findall(r"^  (-[-\w]+)", self.call("--help").stdout, re.M)
        self.assertGreater(len(flags), 30)
        self.assertEqual([flag for flag in flags if not re.search(rf"\s{flag}\s", manual)], [])


class Console(Case):
    def test_a_script_goes_on_after_an_error_and_names_its_line(self):
        script = self.write("s.sql", "\ufeffSELECT 1;\r\n\r\nSELECT nothing;\r\nSELECT\r\n2")
        done = self.call("sql", "--bare", "--csv", "-t", "-f", script, "-c", "SELECT 3", status=1)
        self.assertEqual(done.stdout, "1\n2\n3\n")
        self.assertIn("s.sql:3: error", done.stderr)

    def test_csv_holds_rows_and_nothing_else(self):
        sql = "CREATE TABLE t (a TEXT, b BOOLEAN);"
        sql += " INSERT INTO t VALUES (E'x,\"y\"\\n;\\\\q', true), (NULL, false); TABLE t"
        rows = list(csv.reader(io.StringIO(self.call("sql", "--bare", "--csv", stdin=sql).stdout)))
        self.assertEqual(rows, [["a", "b"], ['x,"y"\n;\\q', "t"], ["", "f"]])

    def test_copy_reads_from_the_script_and_skips_the_rows_of_a_failure(self):
        copy = "COPY t FROM STDIN (FORMAT csv);\n"
        script = f"CREATE TABLE t (a INT);\n{copy}x\nDROP TABLE t;\n\\.\n{copy}1\n\\.\nCOPY t TO STDOUT (FORMAT csv);"
        self.assertEqual(self.call("sql", "--bare", "-q", stdin=script, status=1).stdout, "1\n")

    def test_a_statement_of_many_lines_is_read_once(self):
        """Reading each again at every line would take hours."""
        lines = 200000
        body = "; \\x\n" * lines
        script = ("CREATE TABLE t (a INTEGER); INSERT INTO t VALUES\n" + "(1), -- ;\n" * lines + "(1);\n"
                  "SELECT count(*) FROM t;\n"
                  f"SELECT length('{body}'); SELECT length($a${body}$a$);\n/*{body}*/ SELECT /*{body}*/ 7;")
        done = self.call("sql", "--bare", "--csv", "-t", "-f", self.write("long.sql", script))
        self.assertEqual(done.stdout.split(), [str(lines + 1), str(len(body)), str(len(body)), "7"])

    def test_a_wad_may_be_overwritten_during_play(self):
        iwad = self.call("sql", *GAME, "--csv", "-t", "-c", "SELECT path FROM wad.files").stdout.strip()
        script = "CALL new_game(3, 1, 2, 1, 0, false, false, false); CALL tic(); SELECT sum(rgb::BIGINT) FROM frame;"
        wanted = self.call("sql", *GAME, "--csv", "-t", stdin=script).stdout
        for size in (0, os.path.getsize(iwad)):
            copy = shutil.copy(iwad, self.folder / "copy.wad")
            with subprocess.Popen([PROGRAM, "sql", "-iwad", copy, "--csv", "-t"], env=self.env, text=True,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
                print("SELECT 1;", file=game.stdin, flush=True)
                game.stdout.readline()
                copy.write_bytes(bytes(size))
                self.assertEqual(game.communicate(script, timeout=100)[0], wanted)

    def test_a_picture_replaces_only_a_picture(self):
        draw = "\\png {} SELECT 0 AS x, 0 AS y, 255 AS rgb"
        self.call("sql", "--bare", "-c", draw.format("a.png"), "-c", draw.format("a.png"))
        refused = self.call("sql", "--bare", "-c", draw.format(self.write("a.wad", "PWAD")), status=1)
        self.assertIn("not a PNG", refused.stderr)
        self.assertEqual((self.folder / "a.wad").read_text(), "PWAD")

    def test_tables_look_like_psql(self):
        done = self.call("sql", "--bare", "-c", "SELECT 10 AS n, 'é' AS text UNION ALL SELECT 2, NULL")
        self.assertEqual(done.stdout, " n  | text \n----+------\n 10 | é\n  2 | \n(2 rows)\n\n")

    def test_backslash_commands_read_the_game(self):
        done = self.call("sql", *GAME,
                         stdin="\\d weapon_defs\n\\sf random_byte\n\\ds *friction\n\\step 3\n"
                               "SELECT level_time() AS t \\gx\n\\png a.png\n")
        for text in ("pellet_count", "CREATE FUNCTION random_byte", "apply_friction", "t | 3", "320 x 200"):
            self.assertIn(text, done.stdout)
        self.assertTrue((self.folder / "a.png").read_bytes().startswith(b"\x89PNG"))

    def test_a_broken_mod_is_reloaded_whole_or_not_at_all(self):
        mod = self.write("m.sql", "INSERT INTO t VALUES (1); INSERT INTO t VALUES (NULL);")
        script = f"CREATE TABLE t (a INT NOT NULL);\n\\reload {mod}\nSELECT count(*) FROM t;"
        self.assertEqual(self.call("sql", "--bare", "--csv", "-t", stdin=script, status=1).stdout, "0\n")

    def test_each_kind_of_save_opens_again(self):
        for start in (["--bare"], GAME, ["--game", "frontier"]):
            self.call("sql", *start, "-c", "CREATE TABLE notes AS SELECT 7 AS n; SAVE TO 'it''s'")
            self.assertEqual(self.call("sql", "--open", "it's", "--csv", "-t", "-c", "TABLE notes").stdout, "7\n")

    def test_the_prompt_completes_and_cancels(self):
        ours, theirs = pty.openpty()
        child = subprocess.Popen(["setsid", "--ctty", "--wait", PROGRAM, "sql", "--bare"], stdin=theirs, stdout=theirs,
                                 stderr=theirs, env=self.env)
        os.close(theirs)
        self.addCleanup(child.wait, 10)
        self.addCleanup(os.close, ours)

        def exchange(typed, *wanted):
            os.write(ours, typed.encode())
            seen = ""
            while not re.search(".*".join(wanted), seen, re.S):
                self.assertTrue(select.select([ours], [], [], 30)[0], seen)
                seen += os.read(ours, 4096).decode()

        exchange("", "=> ")
        exchange("CREATE TABLE lighthouses AS SELECT 6 * 7;\n", "SELECT 1", "=> ")
        exchange("SELECT * FROM lighth\t;\n", " 42", "=> ")
        endless = "DO $$ BEGIN RAISE NOTICE 'began %', 1; LOOP PERFORM 1; END LOOP; END $$;\n"
        for _ in range(20):
            exchange(endless, "began 1")
            os.killpg(os.tcgetpgrp(ours), signal.SIGINT)
            exchange("", "cancel", "=> ")
        # The key also makes the terminal discard unread output, which may include a quick answer.
        exchange(endless, "began 1")
        exchange("\x03", r"\^C")
        exchange("SELECT 25 * 25;\n", " 625", "=> ")
        os.write(ours, b"\\q\n")
        self.assertEqual(child.wait(30), 0)


class Replay(Case):
    def demo(self, tics):
        (self.folder / "d.lmp").write_bytes(bytes([109, 2, 1, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0] + [50, 0, 1, 0] * tics
                                                  + [0x80]))
        return "d.lmp"

    def test_a_query_runs_after_each_tic(self):
        self.assertEqual(self.call("replay", self.demo(3), *GAME, "--query", "SELECT level_time(), true").stdout,
                         "1,t\n2,t\n3,t\n")

    def test_queries_repeat_and_scripts_follow_the_last_tic(self):
        script = self.write("s.sql", "SELECT level_time() AS tics;")
        done = self.call("replay", self.demo(2), *GAME, "--query", "SELECT 'a'", "--query", "SELECT level_time()",
                         "--csv", "-c", "SELECT scheduler FROM ruleset", "-f", script)
        self.assertEqual(done.stdout.split(), "a 1 a 2 scheduler doom tics 2".split())
        self.call("replay", self.demo(1), *GAME, "-c", "SELECT 1 / 0", status=1)

    def wad(self, **lumps):
        data = b"".join(lumps.values())
        offsets = [12 + sum(map(len, list(lumps.values())[:place])) for place in range(len(lumps))]
        entries = [struct.pack("<ii8s", at, len(lump), name.encode())
                   for at, (name, lump) in zip(offsets, lumps.items())]
        (self.folder / "p.wad").write_bytes(b"PWAD" + struct.pack("<ii", len(lumps), 12 + len(data)) + data
                                            + b"".join(entries))
        return "-file", "p.wad"

    def rules(self, *words):
        return self.call(*words, *GAME, "-t", "--csv", "-c", "SELECT scheduler, complevel FROM ruleset").stdout.strip()

    def test_a_header_names_the_rules_before_a_flag_a_lump_and_what_the_files_use(self):
        vanilla = (self.folder / self.demo(1)).read_bytes()
        boom = b"\xca\x1dBoom\xe6\0" + bytes([2, 1, 1, 0, 0]) + bytes(64) + b"\1".ljust(32, b"\0") + b"\x80"
        files = self.wad(VANILLA=vanilla, BOOM=boom, COMPLVL=b"Boom\r\n", TRANMAP=bytes(65536))
        self.assertEqual(self.rules("replay", "boom", *files, "-complevel", "21"), "doom,9")
        self.assertEqual(self.rules("replay", "vanilla", *files, "-complevel", "21", "--order", "waves"), "waves,3")
        self.assertEqual(self.rules("replay", "vanilla", *files, "-gameversion", "final"), "doom,4")
        self.assertEqual(self.rules("sql", *files, "-complevel", "2"), "waves,2")
        self.assertEqual(self.rules("sql", *files), "waves,9")
        self.assertEqual(self.rules("sql", *self.wad(TRANMAP=bytes(65536))), "waves,21")
        self.assertEqual(self.rules("sql", *self.wad(OTHER=b"1")), "waves,3")

    def test_a_marked_demo_names_its_order_and_its_mods(self):
        mod = self.write("m.sql", "SELECT 1")
        mark = f"Colonnade demo\norder waves\nmod {zlib.crc32(b'SELECT 1'):08x} m.sql\n\n".encode()
        (self.folder / "m.lmp").write_bytes(mark + (self.folder / self.demo(1)).read_bytes())
        self.assertEqual(self.rules("replay", "m", "--mod", mod), "waves,3")
        self.assertIn('"m.sql"', self.call("replay", "m", *GAME, status=1).stderr)
        self.assertIn("has changed", self.call("replay", "m", *GAME, "--mod", self.write(mod, "SELECT 2")).stderr)

    def test_tallies_are_dumped_as_chocolate_doom_does(self):
        mod = self.write("m.sql", """
            CREATE PROCEDURE pretend() LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO level_tallies (visit, episode, map, tics, par_seconds, total_kills, total_items,
                                           total_secrets, player, kills, items, secrets)
                VALUES (1, 1, 1, 2170, 30, 400, 3, 0, 0, 330, 1, 0), (1, 1, 1, 2170, 30, 400, 3, 0, 2, 0, 0, 0);
                INSERT INTO level_frags VALUES (1, 2, 0, 5);
            END $$;
            CREATE SYSTEM pretend IN level_ready AS CALL pretend();""")
        self.call("replay", self.demo(1), *GAME, "--mod", mod, "-statdump", "dump")
        self.assertEqual((self.folder / "dump").read_text().split("\n"), [
            "=" * 43, "E1M1 / MAP01", "=" * 43, "", "Time: 1:02 (par: 0:30)", "",
            "Player 1 (Green):", "\tKills: 330 / 400 (-81%)", "\tItems: 1 / 3 (33%)", "\tSecrets: 0",
            "Player 3 (Brown):", "\tKills: 0 / 400 (0%)", "\tItems: 0 / 3 (0%)", "\tSecrets: 0",
            "Frags:", "\t\tGreen\tBrown\t", "\t\t" + "-" * 32 + " VICTIMS", "\tGreen\t|0\t0\t", "\tBrown\t|5\t0\t",
            "\t\t|", "\t     KILLERS", "", ""])

    def test_frames_do_not_depend_on_threads(self):
        for threads in "13":
            self.call("replay", self.demo(12), *GAME, "--frames", threads, "--threads", threads)
        frames = (self.folder / "1").read_bytes()
        self.assertEqual(len(frames), 12 * FRAME_SIZE)
        self.assertTrue(frames[:FRAME_SIZE] != frames[-FRAME_SIZE:])
        self.assertTrue(frames == (self.folder / "3").read_bytes())

    def test_frames_do_not_overwrite_what_the_replay_reads(self):
        (self.folder / "p.wad").write_bytes(b"PWAD" + bytes(8))
        (self.folder / "link").symlink_to("p.wad")
        words = ["replay", self.demo(3), *GAME, "-file", "p.wad", "--mod", self.write("m.sql", "SELECT 1")]
        for name in ("d.lmp", "./m.sql", "link"):
            before = (self.folder / name).read_bytes()
            self.assertIn("overwrite", self.call(*words, "--frames", name, status=1).stderr)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_full_disk_is_an_error(self):
        self.assertIn("/dev/full", self.call("replay", self.demo(3), *GAME, "--frames", "/dev/full", status=1).stderr)


unittest.main()
