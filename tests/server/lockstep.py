"""The clock that waits for its players, the examples that use it, and a server without a game."""
import os
import subprocess
import sys
import tempfile
import threading
import unittest

from harness import Server, one, state_of

EXAMPLES = os.path.abspath(f"{os.path.dirname(__file__)}/../../docs/examples")
sys.path.append(EXAMPLES)
import gym  # noqa: E402

CLOCK = "SELECT clock FROM api.status"
GAME = """
    UPDATE host.game SET width = 3, height = 2;
    CREATE TABLE dot (x INTEGER);
    INSERT INTO dot VALUES (0);
    CREATE PROCEDURE tic() LANGUAGE sql AS $$ UPDATE dot SET x = x + 1 $$;
    CREATE VIEW frame AS SELECT x, 1 AS y, 0x010203 AS rgb FROM dot, generate_series(1, 2) AS twice;
    CREATE OR REPLACE PROCEDURE host.notify(event TEXT, news TEXT) LANGUAGE sql
    AS $$ UPDATE dot SET x = news::INTEGER WHERE event = 'reset' $$;
"""


class Lockstep(unittest.TestCase):
    def serve(self, *flags):
        server = Server(self.enterContext(tempfile.TemporaryDirectory()), *flags)
        self.addCleanup(server.stop)
        return server

    def test_doom(self):
        server = self.serve("--lockstep")
        doom = gym.Doom(server.url("ann"))

        def episode(seed):
            return [doom.reset(seed)] + [doom.step(step // 9 % 4) for step in range(70)]

        first = episode(1)
        self.assertEqual(len(first[0]), 64 * 40 * 3)
        self.assertEqual(one(doom.server, "SELECT level_time FROM api.status"), 70)
        pixels = doom.server.execute("SELECT rgb FROM api.frame ORDER BY y, x")
        self.assertEqual(first[-1][0], b"".join(rgb.to_bytes(3, "big") for rgb, in pixels))
        self.assertNotEqual(episode(2), first)
        self.assertEqual(episode(1), first)

        bob, sam = server.connect("bob"), server.connect("sam")
        self.assertEqual(state_of(bob, "SELECT api.reset()"), "42501")
        self.assertEqual(one(bob, "SELECT api.join()"), 1)
        began = one(sam, CLOCK)
        waiting = threading.Thread(target=doom.step, args=[0])
        waiting.start()
        waiting.join(0.1)
        self.assertTrue(waiting.is_alive())
        self.assertEqual(one(sam, CLOCK), began)
        bob.execute("SELECT api.input(0, 0, 0, false, false, NULL)")
        waiting.join()
        bob.execute("CALL api.next_tic()")
        self.assertEqual(one(bob, CLOCK), began + 1)
        doom.close()

    def test_a_game_of_ones_own(self):
        with tempfile.NamedTemporaryFile("w", suffix=".sql") as game:
            game.write(GAME)
            game.flush()
            ann = self.serve("--lockstep", "--game", game.name).connect("ann")
            for statement in "SELECT api.join()", "SELECT api.reset(1)", "SELECT api.hold('')", "CALL api.next_tic()":
                ann.execute(statement)
            self.assertEqual(one(ann, "TABLE api.picture"), (3, 2, bytes(15) + b"\1\2\3"))

    def test_only_lockstep_has_a_reset(self):
        ann = self.serve("-nomonsters").connect("ann")
        ann.execute("SELECT api.join()")
        self.assertEqual(state_of(ann, "SELECT api.reset()"), "42501")

    def test_a_bare_server_and_a_program_that_is_one(self):
        server = Server(self.enterContext(tempfile.TemporaryDirectory()), "--bare",
                        init="ALTER ROLE owner PASSWORD 'owner!'")
        self.addCleanup(server.stop)
        self.assertEqual(one(server.connect("owner"), "SELECT count(*) FROM catalog.systems"), 0)
        with subprocess.Popen([os.environ["HOST_EXAMPLE"], "0", "'owner!'"], stdin=subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True) as host:
            server.port = int(host.stderr.readline().split()[-1])
            self.assertEqual(one(server.connect("owner"), "SELECT count(*) FROM scores"), 0)
        self.assertEqual(host.returncode, 0)


unittest.main()
