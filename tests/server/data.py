"""What --data keeps through kills and restarts, and what a stranger's save or mod cannot do to a server."""
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import COLONNADE, INIT, Server, eventually, one, psycopg, state_of

FRONTIER, LOGIN = ["--game", "frontier"], "ALTER ROLE owner PASSWORD 'owner!';"


class Data(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *flags, **options):
        server = Server(self.folder, "--data", "data", *flags, **options)
        self.addCleanup(server.stop)
        return server

    def kill(self, server):
        server.process.kill()
        server.process.wait()

    def sql(self, script, *flags):
        return subprocess.run([COLONNADE, "sql", *flags, "--csv", "-t", "-f", "-"], input=script, cwd=self.folder,
                              capture_output=True, text=True)

    def test_a_commit_keeps_the_tics_and_the_level_before_it(self):
        server = self.start("-nomonsters")
        owner = server.connect("owner")
        owner.execute("UPDATE lines SET tag = 999 WHERE id = 0; UPDATE art.tones SET rgb = 1 WHERE id = 0")
        owner.execute("CALL go_to_map(1, 7)")
        eventually(lambda: one(owner, "SELECT name FROM wad.map") == "MAP07")
        owner.execute("CREATE TABLE notes (line INTEGER REFERENCES lines, time INTEGER); UPDATE lines SET tag = 777 "
                      "WHERE id = 1")
        time = one(owner, "INSERT INTO notes VALUES (5, level_time()) RETURNING time")
        self.assertEqual(one(server.connect("ann"), "SELECT api.join()"), 0)
        self.kill(server)
        owner = self.start("-nomonsters").connect("owner")
        self.assertEqual(one(owner, "SELECT name, line, level_time() >= %s FROM wad.map, notes", [time]),
                         ("MAP07", 5, True))
        self.assertEqual(one(owner, "SELECT sum(id), max(tag), (SELECT rgb FROM art.tones WHERE id = 0) FROM lines "
                             "WHERE tag > 700"), (1, 777, 1))
        self.assertEqual(one(owner, "SELECT name FROM api.scoreboard"), "ann")

    def test_init_runs_once(self):
        init = f"BEGIN; {LOGIN} CREATE USER bob; CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1); COMMIT;"
        server = self.start(*FRONTIER, init=init)
        server.connect("owner").execute("DROP ROLE bob; ALTER ROLE owner PASSWORD 'new'")
        self.kill(server)
        with psycopg.connect(self.start(*FRONTIER, init=init).url("owner", "new")) as owner:
            self.assertEqual(
                one(owner, "SELECT count(*), (SELECT count(*) FROM catalog.roles WHERE name = 'bob') FROM t"), (1, 0))

    def test_other_flags_are_applied_or_refused_whole(self):
        flags = ["-warp", "2", "-skill", "2", "-nomonsters", "--seats", "3"]
        server = self.start(*flags)
        server.connect("owner").execute("UPDATE match.rules SET seats = 9; CALL go_to_map(1, 5)")
        server.stop()
        (self.folder / "mod.sql").write_text("SELECT 1")
        for other in (["-warp", "3"], ["-skill", "4"], ["-deathmatch"], ["-fast"], ["--mod", "mod.sql"], FRONTIER):
            refused = self.start(*["--frags", "7"] * (other != FRONTIER), *other)
            self.assertEqual((refused.port, refused.process.wait(60)), (None, 1), other)
        rules = "SELECT map, seats, frag_limit FROM game, match.rules"
        for given, wanted in ((flags, (5, 9, 0)), (["--seats", "2", "--frags", "7"], (5, 2, 7))):
            server = self.start(*given)
            self.assertEqual(one(server.connect("owner"), rules), wanted)
            server.stop()

    def test_a_hang_up_is_ignored_under_nohup(self):
        usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
        server = self.start("-nomonsters")
        signal.signal(signal.SIGHUP, usual)
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: one(server.connect("owner"), "SELECT level_time()") > 10 or server.hang_up())

    def test_only_a_save_is_replaced_by_a_save_and_only_text_by_text(self):
        wad = self.folder / "mine.wad"
        wad.write_bytes(b"PWAD\0\0\0\0\x0c\0\0\0")
        os.symlink("mine.wad", self.folder / "link")
        done = self.sql("SAVE TO 'mine.wad'; SAVE TO 'link'; COPY (SELECT 1) TO 'link'; SAVE TO 's'; SAVE TO 's'; "
                        "COPY (SELECT 1) TO 's'", "--bare")
        self.assertEqual((done.stderr.count("is not a save"), done.stderr.count("is not a text file"),
                          wad.stat().st_size), (2, 2, 12))

    def test_a_strangers_save_brings_no_login_and_changes_no_role(self):
        self.sql("CREATE USER eve SUPERUSER PASSWORD 'eve!' IN ROLE owner; ALTER ROLE owner PASSWORD 'hers'; "
                 "ALTER ROLE player SUPERUSER;"
                 "CREATE TABLE t (n INTEGER); GRANT SELECT ON t TO eve;"
                 "CREATE PROCEDURE trap() LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN ALTER ROLE owner PASSWORD "
                 "'hers'; END $$; SAVE TO 'quiet';"
                 "CREATE SYSTEM s IN save_loaded AS CALL trap(); SAVE TO 'loud'", *FRONTIER)
        server = self.start(*FRONTIER, init=INIT.replace("IN ROLE spectator", ""))
        owner = server.connect("owner")
        self.assertEqual([state_of(owner, f"LOAD FROM '{name}'") for name in ("loud", "quiet")], ["42501", None])
        self.assertEqual([state_of(server.connect(who), "CALL trap()") for who in ("ann", "owner")], ["42501"] * 2)
        self.assertEqual(one(owner, "SELECT string_agg(name, ',') FROM catalog.roles WHERE is_superuser"), "owner")
        self.assertRaises(psycopg.OperationalError, server.connect, "eve")
        owner.execute("DO $$ BEGIN CREATE ROLE typed; END $$")
        self.assertEqual(self.sql("SELECT can_log_in FROM catalog.roles WHERE name = 'eve'", "--open", "quiet").stdout,
                         "t\n")

    def test_a_mod_changes_no_role_and_writes_no_file(self):
        for sql in ["CREATE USER eve", "DO $$ BEGIN ALTER ROLE owner PASSWORD 'x'; END $$", "GRANT owner TO player",
                    "SAVE TO 'x'", "COPY (SELECT 1) TO 'x'"]:
            (self.folder / "mod.sql").write_text(sql)
            self.assertIn("a mod cannot", self.sql("", *FRONTIER, "--mod", "mod.sql").stderr, sql)


unittest.main()
