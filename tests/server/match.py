"""The referee: seats, input, limits, whole tics, and --data."""
import os
import subprocess
import sys
import tempfile
import unittest

from harness import INIT, PLAYERS, Server, eventually, one, psycopg, state_of

BOT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "../../docs/examples/bot.py")


class Match(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def start(self, *flags, **options):
        server = Server(self.folder, *flags, **options)
        self.addCleanup(server.stop)
        return server

    def test_a_queue_forms_and_the_idle_are_dropped(self):
        server = self.start("--seats", "2", "-nomonsters")
        ann, bob, cy, owner = map(server.connect, [*PLAYERS, "owner"])
        self.assertEqual([one(who, "SELECT api.join()") for who in (ann, bob, cy, ann)], [0, 1, None, 0])
        self.assertEqual(one(cy, "SELECT place_in_queue FROM api.status"), 1)
        ann.execute("SELECT api.leave()")
        self.assertEqual(cy.execute("SELECT player, name FROM api.scoreboard ORDER BY 1").fetchall(),
                         [(0, "cy"), (1, "bob")])
        self.assertEqual(one(owner, "SELECT count(*) FROM avatar"), 2)
        owner.execute("UPDATE match.rules SET idle_seconds = 1")
        eventually(lambda: cy.execute("SELECT api.join()") and one(bob, "SELECT player FROM api.me") is None)
        self.assertEqual(one(owner, "SELECT count(*) FROM player_state"), 1)

    def test_sixteen_play_a_deathmatch(self):
        names = [f"p{n}" for n in range(16)]
        server = self.start("--seats", "16", "-altdeath", "-nomonsters",
                            init=INIT
                            + "".join(f"CREATE USER {name} PASSWORD '{name}!' IN ROLE player;" for name in names))
        players = [server.connect(name) for name in names]
        self.assertEqual([one(player, "SELECT api.join()") for player in players], list(range(16)))
        for player in players:
            player.execute("SELECT api.input(50, 0, 3, TRUE, TRUE, NULL)")
        self.assertEqual(one(players[15], "SELECT count(*) FROM api.frame"), 64000)
        eventually(lambda: one(players[15], "SELECT count(*) FROM api.sounds WHERE sound = 'pistol'"))
        self.assertNotIn("error", server.log())

    def test_input_is_clamped_and_counts_once_a_tic(self):
        server = self.start("-nomonsters")
        ann, owner = server.connect("ann"), server.connect("owner")
        ann.execute("SELECT api.join()")
        for _ in range(200):
            ann.execute("SELECT api.input(30000, -30000, 30000, NULL, FALSE, 99)")
        ann.execute("CALL api.next_tic()")
        self.assertEqual(one(owner, "SELECT forward, strafe, turn, fire, slot FROM commands"),
                         (50, -50, 127 * 256, False, None))
        ann.execute("SELECT api.input(0, 0, 0, FALSE, FALSE, NULL); CALL api.next_tic()")
        before = one(ann, "SELECT angle FROM api.me")
        ann.execute("SELECT api.steer(0, 0, 100, 0); CALL api.next_tic(); CALL api.next_tic(); CALL api.next_tic()")
        self.assertEqual((one(ann, "SELECT angle FROM api.me") - before) % 2**32, 100 << 16)

    def test_open_transactions_do_not_stop_the_match(self):
        server = self.start("-nomonsters")
        ann, owner = server.connect("ann", autocommit=False), server.connect("owner", autocommit=False)
        sam = server.connect("sam")
        self.assertEqual(one(ann, "SELECT api.join()"), 0)
        start = one(ann, "SELECT x, y FROM api.me")
        ann.execute("SELECT api.input(50, 0, 0, FALSE, FALSE, NULL)")
        eventually(lambda: one(ann, "SELECT x, y FROM api.me") != start)
        owner.execute("UPDATE players SET health = 1")
        sam.execute("CALL api.next_tic()")
        self.assertEqual((state_of(owner, "SELECT 1"), one(sam, "SELECT health FROM players")), ("25P03", 100))

    def test_readers_see_whole_tics(self):
        server = self.start(init=INIT + """
            CREATE TABLE halves AS SELECT 0 AS early, 0 AS late; GRANT SELECT ON halves TO spectator;
            CREATE SYSTEM count_early IN reception AS UPDATE halves SET early = early + 1;
            CREATE SYSTEM count_late IN refereeing AS UPDATE halves SET late = late + 1;""")
        sam, seen = server.connect("sam"), set()
        while len(seen) < 35:
            seen.add(one(sam, "SELECT early, late, level_time() FROM halves"))
        self.assertEqual({len(set(row)) for row in seen}, {1})

    def test_limits_end_a_level_and_maps_rotate(self):
        server = self.start("-deathmatch", "--frags", "3", "-timer", "1", "-nomonsters", init=INIT + """
            UPDATE match.rules SET rest_seconds = 0; INSERT INTO match.rotation (map) VALUES (7), (1), (3);""")
        ann, owner = server.connect("ann"), server.connect("owner")
        ann.execute("SELECT api.join()")
        for cause, following in [("UPDATE players SET frags = 3", "MAP03"),
                                 ("UPDATE level SET tics = 35 * 60", "MAP07")]:
            owner.execute(cause)
            eventually(lambda: one(ann, "SELECT map, level_time BETWEEN 1 AND 2000 FROM api.status")
                       == (following, True))
            self.assertEqual(one(ann, "SELECT frags, health FROM api.scoreboard JOIN api.me USING (player)"), (0, 100))
        self.assertEqual(state_of(owner, "INSERT INTO match.rotation (map) VALUES (77)"), "23514")

    def test_a_failing_system_pauses_the_match_until_it_is_mended(self):
        server = self.start("-nomonsters")
        owner = server.connect("owner")
        owner.execute("CREATE SYSTEM faulty IN tic_end AS UPDATE level SET tics = 1 / (tics - tics)")
        eventually(lambda: "paused" in server.log())
        self.assertIn("faulty", server.log())
        owner.execute("DROP SYSTEM faulty")
        owner.execute("CALL api.next_tic()")

    def test_roles_and_the_world_survive_a_kill(self):
        server = self.start("--data", "data", "-warp", "4")
        owner = server.connect("owner")
        self.assertEqual(one(server.connect("bob"), "SELECT api.join()"), 0)
        time = one(owner, "SELECT level_time()")
        owner.execute("CREATE USER eve PASSWORD 'eve!' IN ROLE player; ALTER ROLE ann PASSWORD 'changed'")
        server.process.kill()
        server.process.wait()

        server = self.start("--data", "data")
        self.assertEqual(one(server.connect("eve"), "SELECT map, level_time >= %s FROM api.status", [time]),
                         ("MAP04", True))
        self.assertEqual(one(server.connect("bob"), "SELECT player FROM api.me"), 0)
        self.assertRaises(psycopg.OperationalError, server.connect, "ann")
        self.assertIn("another server is using", Server(self.folder, "--data", "data").log())

    def test_a_bad_start_is_refused_and_spares_the_data(self):
        with open(f"{self.folder}/data", "w") as file:
            file.write("precious")
        for server, words in [(lambda: Server(self.folder, "--data", "data"), "not a Colonnade save"),
                              (lambda: Server(self.folder, init="CREATE USER x IN ROLE nobody"), "init.sql:1")]:
            server = server()
            self.assertEqual(server.process.wait(60), 1)
            self.assertIn(words, server.log())
        with open(f"{self.folder}/data") as file:
            self.assertEqual(file.read(), "precious")

    def test_the_example_bot(self):
        server = self.start("-deathmatch")
        done = subprocess.run([sys.executable, BOT, server.url("ann"), "20"], capture_output=True, text=True,
                              timeout=60)
        self.assertEqual((done.stderr, done.stdout[:7]), ("", "('ann',"))

    def test_frontier(self):
        server = self.start("--game", "frontier", init=INIT.replace("IN ROLE spectator", ""))
        server.connect("bob", autocommit=False).execute("CALL play.begin('Bob')")
        ann = server.connect("ann")
        ann.execute("CALL play.begin('Ann')")
        self.assertEqual(state_of(ann, "DELETE FROM land.map"), "42501")


unittest.main()
