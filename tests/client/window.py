"""Plays, records and connects in the real window."""
import re
import shutil
import signal
import struct
import subprocess
import time
import unittest
from pathlib import Path

from desk import PATIENCE, PROGRAM, Desk

REPLAY_FLAGS = ["-iwad", "freedoom1.wad", "--mod", "report.sql"]
SERVER_REPORTER = """
CREATE USER ann PASSWORD 'secret' IN ROLE player;
CREATE PROCEDURE report() LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE 'state seated=% bullets=% said=%', (SELECT count(*) FROM api.scoreboard), ammo_left(0, 'bullets'),
                 (SELECT max(line) FROM api.news);
END $$;
CREATE SYSTEM report IN refereeing AS CALL report();
"""
OWN_GAME = """
UPDATE host.game SET title = 'Dot', width = 64, height = 48, tics_per_second = 50;
CREATE TABLE dots (player INTEGER PRIMARY KEY REFERENCES host.players ON DELETE CASCADE, x INTEGER, luck INTEGER);
CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO dots SELECT player, 0, 0 FROM host.players ON CONFLICT DO NOTHING;
    UPDATE dots SET x = x + 1, luck = luck + 99 * random()
    WHERE player IN (SELECT player FROM host.buttons WHERE button = 'right');
    INSERT INTO host.sounds (sound) SELECT 'bang' FROM host.presses;
    RAISE NOTICE 'state version=1 tic=% seated=% x=% luck=% at=% held=%', host.now(), (SELECT count(*) FROM dots),
        (SELECT max(x) FROM dots), (SELECT max(luck) FROM dots), (SELECT max(x || ',' || y) FROM host.pointer),
        (SELECT string_agg(control, ',') FROM host.controls);
END $$;
CREATE VIEW frame AS SELECT x % 64 AS x, y, 0xFF8000 AS rgb FROM dots, generate_series(0, 47) AS lines (y);
"""


class Window(Desk):
    def test_from_the_title_through_a_save_and_the_exit_to_the_next_level(self):
        self.start("-nosfx")
        self.until(scene="title")
        for menu in ("main", "episodes", "skills"):
            self.press("Return")
            self.until(menu=menu)
        self.press("Return")
        start = self.until(scene="game", runs="true")
        self.press("F2")
        self.until(menu="save")
        self.press("Return", "a", "Return")
        self.until(slots=1, runs="true")
        self.hold("w", lambda state: state["x"] != start["x"])
        self.press("F3")
        self.until(menu="load")
        self.press("Return")
        self.until(x=start["x"], menu="", runs="true")

        self.press("grave", "ctrl+r")
        self.enter("INSERT INTO level_exit (is_secret) VALUES (false);")
        self.until(level="false", runs="true")
        self.press("grave")
        for _ in range(20):
            self.press("space")
            ticks = iter(range(10, -1, -1))
            if self.until(lambda state: not next(ticks))["map"] == 2:
                break
        self.until(map=2, level="true", runs="true")
        self.quit()
        self.assertEqual((self.folder / "colonnade/saves/freedoom1.wad/0.txt").read_text().lower(), "a")
        self.assertGreater(self.loudest_sample(), 200, "the music is silent")

    def test_nothing_forks_once_there_are_threads(self):
        """SDL looks for D-Bus, which forks to run dbus-launch on some machines, and with this address on all."""
        launcher = self.folder / "bus"
        launcher.write_text(f"#!/bin/sh\nls /proc/$PPID/task >> '{self.folder}/threads'\nexit 1\n")
        launcher.chmod(0o755)
        self.env |= {"DBUS_SESSION_BUS_ADDRESS": f"unixexec:path={launcher}"}
        self.start("-nosound")
        self.until(scene="title")
        self.assertEqual((self.folder / "threads").read_text().split(), [str(self.game.pid)])

    def test_a_recording_with_a_rewind_in_it_replays_exactly(self):
        self.start("-warp", "1", "1", "-record", "mine", "-nomusic")
        self.until(lambda state: state["tic"] > 20)
        self.hold("ctrl", bullets=49)
        ahead = self.hold("w", lambda state: state["tic"] > 70)
        self.hold("BackSpace", lambda state: state["tic"] < ahead["tic"] - 15)
        self.hold("s", lambda state: state["tic"] > 100)
        self.press("F10")
        last = self.until(asks="true")
        self.press("y")
        self.assertEqual(self.game.wait(PATIENCE), 0)
        query = "SELECT level_time(), x, bullets FROM player_state"
        replayed = subprocess.check_output([PROGRAM, "replay", "mine.lmp", *REPLAY_FLAGS, "--query", query],
                                           cwd=self.folder, text=True)
        self.assertEqual(replayed.split()[-1], "{tic},{x},{bullets}".format(**last))
        self.assertGreater(self.loudest_sample(), 1000, "the pistol is silent")

        self.start("-timedemo", "mine", "-nosound")
        self.assertEqual(self.game.wait(4 * PATIENCE), 0)
        self.reader.join()
        self.assertIn(f"timed {last['tic']} gametics", "".join(filter(None, self.lines.queue)))

    def test_a_recording_spares_earlier_ones_and_outlives_a_kill(self):
        (self.folder / "mine.lmp").write_text("earlier")
        for name, end in (("mine-2.lmp", signal.SIGKILL), ("mine-3.lmp", signal.SIGHUP)):
            self.start("-warp", "1", "1", "-record", "mine", "-nosound")
            seen = self.hold("w", lambda state: state["tic"] > 20)
            self.game.send_signal(end)
            self.game.wait(PATIENCE)
            self.assertIn(name, "".join(self.said))
            query = "SELECT level_time(), x FROM player_state"
            command = [PROGRAM, "replay", name, *REPLAY_FLAGS, "--query", query]
            replayed = subprocess.check_output(command, cwd=self.folder, text=True)
            self.assertIn("{tic},{x}".format(**seen), replayed.split())
        self.assertEqual((self.folder / "mine.lmp").read_text(), "earlier")

    def test_the_console_outlives_slow_queries_and_broken_systems(self):
        self.start("-warp", "1", "1", "-nosound")
        began = self.until(runs="true")
        self.press("grave", "ctrl+r")
        self.enter("SELECT count(*) FROM generate_series(1, 2000000000) a, generate_series(1, 2000000000) b "
                   "WHERE a # b = -1;")
        self.until(lambda state: state["tic"] > began["tic"] + 70)
        self.press("ctrl+c")
        self.enter("CREATE SYSTEM broken IN tic_end AS UPDATE game SET seed = 1 / seed * seed;")
        self.until(lambda state: any('"broken"' in line for line in self.said))
        stopped = self.until()
        self.enter("DROP SYSTEM broken; UPDATE ammunition SET amount = 7;")
        self.assertEqual(self.until(bullets=7)["tic"], stopped["tic"])
        self.enter("\\step 2")
        self.until(tic=stopped["tic"] + 2)
        self.enter("\\resume")
        self.press("grave")
        self.quit()

    def test_a_guest_plays_on_a_server_and_comes_back_after_its_restart(self):
        (self.folder / "init.sql").write_text(SERVER_REPORTER)
        self.launch("serve", "--port", "0", "--init", "init.sql")
        self.until(lambda state: any("listening" in line for line in self.said))
        port = re.search(r"port (\d+)", "".join(self.said))[1]
        command = [PROGRAM, "connect", f"postgresql://ann:secret@127.0.0.1:{port}/doom", "-iwad", "freedoom1.wad",
                   "-nomusic"]
        guest = subprocess.Popen(command, cwd=self.folder, env=self.env, stderr=subprocess.PIPE, text=True)
        self.addCleanup(guest.kill)
        self.until(seated=1)
        self.hold("ctrl", bullets=48)
        for _ in range(PATIENCE):  # The window takes a frame to start reading text.
            self.press("t")
            self.until(lambda state, tics=iter(range(9)): next(tics) == 8)
            self.enter("Hi!")
            if self.until(lambda state, tics=iter(range(9)): next(tics) == 8)["said"] == "Hi!":
                break
        self.until(said="Hi!")
        self.press("F12", "grave")
        self.enter("\\png mine.png SELECT x, y, rgb FROM api.frame WHERE x < 8")
        self.until(lambda state: all((self.folder / name).exists()
                                     for name in ("mine.png", "colonnade/screenshots/0001.png")))
        self.press("grave")

        self.game.terminate()
        self.game.wait(PATIENCE)
        self.launch("serve", "--port", port, "--init", "init.sql")
        self.until(seated=1)
        self.press("F10")
        self.assertIn("Trying again", guest.communicate(timeout=PATIENCE)[1])
        self.assertEqual(guest.returncode, 0)
        self.until(seated=0)
        self.assertGreater(self.loudest_sample(), 1000, "the pistol is silent")
        self.assertGreater((self.folder / "colonnade/screenshots/0001.png").stat().st_size, 10000, "the frame is blank")

    def test_a_visitor_joins_the_game_in_the_window(self):
        self.start("-warp", "1", "1", "-nosound", "--http", "0")
        self.until(runs="true", second=0)
        link = re.search(r"play: (.*)", "".join(self.said))[1]
        guest = subprocess.Popen([PROGRAM, "connect", link, "-nosound"], env=self.env | {"SDL_VIDEODRIVER": "dummy"})
        self.addCleanup(guest.kill)
        self.until(lambda state: state["second"])
        self.hold("ctrl", bullets=49)
        guest.terminate()
        self.assertEqual(guest.wait(PATIENCE), 0)
        self.until(second=0)
        self.quit()

    def write_own_game(self):
        shutil.copy(Path(__file__).parents[2] / "docs/examples/rocks/bang.wav", self.folder)
        (self.folder / "dot.sql").write_text(OWN_GAME)

    def assert_screenshot_of_dot(self):
        self.press("F12")
        shot = self.folder / "colonnade/screenshots/0001.png"
        self.until(lambda state: shot.exists())
        self.assertEqual(struct.unpack_from(">II", shot.read_bytes(), 16), (64, 48))

    def test_a_game_of_ones_own_is_saved_and_follows_its_file(self):
        self.write_own_game()
        self.launch("--game", "dot.sql", "-geometry", "640x480")
        self.until(seated=1)
        self.xdotool("mousemove", "325", "105")
        self.until(at="32,10")
        self.hold("Right", lambda state: state["x"] > 3, held="turn_right")
        saved = self.until(held="<NULL>")
        self.press("F6")
        self.until(lambda state: list(self.folder.glob("colonnade/saves/dot.sql-*/0.save")))
        self.hold("Right", lambda state: state["x"] > saved["x"])
        moved = self.until(held="<NULL>")
        for mistake, cause in [("CREATE VIEW frame", "CREATE VEIW frame"), ("x + 1", "z + 1"), (OWN_GAME, "")]:
            self.said.clear()
            (self.folder / "dot.sql").write_text(OWN_GAME.replace(mistake, cause))
            self.until(lambda state: "last good version" in "".join(self.said), version=1, x=moved["x"])
        (self.folder / "dot.sql").write_text(OWN_GAME.replace("version=1", "version=2"))
        self.until(version=2, x=moved["x"])
        self.press("grave", "F9")
        self.until(version=2, x=saved["x"])
        self.assert_screenshot_of_dot()
        self.press("F10")
        self.assertEqual(self.game.wait(PATIENCE), 0)
        self.assertGreater(self.loudest_sample(), 1000, "the bang is silent")

    def test_a_recording_of_such_a_game_replays_with_its_dice_and_refuses_the_console(self):
        self.write_own_game()
        self.launch("--game", "dot.sql", "-record", "mine", "-nosound")
        self.until(seated=1)
        ahead = self.hold("Right", lambda state: state["x"] > 30)
        recording = self.folder / "mine.lmp"
        self.xdotool("keydown", "BackSpace")
        deadline = time.monotonic() + PATIENCE
        while recording.read_text().count("\n") > ahead["tic"] - 10:
            self.assertLess(time.monotonic(), deadline, "nothing was rewound")
            time.sleep(0.01)
        self.xdotool("keyup", "BackSpace")
        self.until(lambda state: state["tic"] < ahead["tic"])
        self.press("grave", "ctrl+r")
        self.enter("RESET ALL; SET default_transaction_read_only = off; UPDATE dots SET luck = -1000000;")
        self.enter("\\png typed.png SELECT 0, 0, 0")
        self.until(lambda state: (self.folder / "typed.png").exists())
        self.press("grave")
        last = self.hold("Right", lambda state: state["x"] > 50)
        self.game.kill()
        self.game.wait()
        command = [PROGRAM, "replay", "mine", "--game", "dot.sql", "--query", "SELECT host.now(), x, luck FROM dots"]
        replayed = subprocess.check_output(command, cwd=self.folder, text=True, stderr=subprocess.DEVNULL)
        self.assertIn("{tic},{x},{luck}".format(**last), replayed.split())

    def test_a_guest_with_a_link_plays_such_a_game_with_its_sounds(self):
        self.write_own_game()
        self.launch("serve", "--game", "dot.sql", "--port", "0", "--http", "0")
        self.until(lambda state: any("listening" in line for line in self.said))
        link = re.search(r"play: (.*)", "".join(self.said))[1]
        for words, reason in (([link + "0"], "this link is not valid"), ([link, "--name", "owner"], "is taken"),
                              ([link.split("#")[0]], "not a whole link"),
                              ([link.replace("http:", "https:")], "cannot reach")):
            refused = subprocess.run([PROGRAM, "connect", *words], env=self.env, capture_output=True, text=True)
            self.assertEqual(refused.returncode, 1)
            self.assertIn(reason, refused.stderr)
        guest = subprocess.Popen([PROGRAM, "connect", link], env=self.env)
        self.addCleanup(guest.kill)
        self.until(seated=1)
        self.hold("Right", lambda state: state["x"] > 25)
        self.assert_screenshot_of_dot()
        self.press("F10")
        self.assertEqual(guest.wait(PATIENCE), 0)
        self.until(seated=0)
        self.assertGreater(self.loudest_sample(), 1000, "the bang is silent")

    def test_settings_persist_and_two_players_share_the_keys(self):
        settings = self.folder / "mine.cfg"
        settings.write_text("# mine\nresolution 2\nplayer2.forward = t\n")
        self.start("--players", "2", "-config", "mine.cfg", "-nosound")
        start = self.until(runs="true")
        moved = self.hold("t", lambda state: state["second"] != start["second"])
        self.assertEqual(moved["x"], start["x"])
        self.press("F12", "F4")
        self.until(menu="sound")
        self.press("Right")
        self.until(volume=9)
        self.press("Escape")
        self.quit()
        self.assertRegex(settings.read_text(), "(?s)^# mine\nresolution 2\n.*sound_volume = 9\n")
        self.assertEqual(struct.unpack_from(">II", (self.folder / "colonnade/screenshots/0001.png").read_bytes(), 16),
                         (1280, 400))


unittest.main()
