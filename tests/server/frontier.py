"""Frontier as people play it: through psql, several at once, in a world that outlasts the server."""
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import PLAYERS, Server, one, state_of

LOGINS = "ALTER ROLE owner PASSWORD 'owner!';" + "".join(
    f"CREATE USER {name} PASSWORD '{name}!' IN ROLE player;" for name in PLAYERS)
WAYS = {"ann": "north", "bob": "east", "cy": "south"}


def journey(name):
    """Moves that are refused do no harm, so every turn tries them all."""
    turn = f"CALL play.go('{WAYS[name]}'); CALL play.fight(); CALL play.take(); SELECT * FROM play.map;\n"
    return f"CALL play.begin('{name}');" + turn * 60


class Frontier(unittest.TestCase):
    def start(self, folder, init):
        server = Server(folder, "--game", "frontier", "--data", "world", init=init)
        self.addCleanup(server.stop)
        return server

    def test_players_share_a_world_that_lasts(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        server = self.start(folder, LOGINS)
        with ThreadPoolExecutor() as pool:
            runs = list(pool.map(lambda name: server.psql(name, "-v", "VERBOSITY=verbose", script=journey(name)),
                                 PLAYERS))
        for name, run in zip(PLAYERS, runs):
            self.assertIn(f"Welcome, {name}.", run.stderr)
            self.assertEqual({line.split("ERROR:  ")[1][:5] for line in run.stderr.splitlines() if "ERROR" in line},
                             {"P0001"})

        ann, bob = server.connect("ann"), server.connect("bob")
        bob_before = one(bob, "SELECT * FROM play.me")
        for sql in ["UPDATE beings.place SET x = 0", "SET SESSION AUTHORIZATION bob", "SET ROLE bob",
                    "CALL beings.revive()"]:
            self.assertEqual(state_of(ann, sql), "42501", sql)
        self.assertIn(None, [state_of(ann, sql)
                             for sql in ["CALL play.go('south')", "CALL play.go('north')", "CALL play.flee()"]])
        self.assertEqual(one(bob, "SELECT * FROM play.me"), bob_before)
        view = bob.execute("SELECT * FROM play.map").fetchall()

        server.stop()
        bob = self.start(folder, "").connect("bob")
        self.assertEqual(one(bob, "SELECT * FROM play.me"), bob_before)
        self.assertEqual(bob.execute("SELECT * FROM play.map").fetchall(), view)


unittest.main()
