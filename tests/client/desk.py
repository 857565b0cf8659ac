"""Drives the real window on a private Xvfb. A mod reports the game's state, so no step waits for a fixed time."""
import array
import os
import queue
import re
import struct
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
PATIENCE = 40
REPORTER = """
CREATE PROCEDURE report() LANGUAGE plpgsql AS $$
DECLARE
    line TEXT;
BEGIN
    SELECT 'scene=' || s.scene::TEXT || ' menu=' || coalesce(s.menu, '') || ' asks=' || (s.question IS NOT NULL)::TEXT
           || ' runs=' || u.runs_game::TEXT || ' level=' || u.shows_level::TEXT || ' map=' || g.map
           || ' tic=' || level_time()
           || ' x=' || (SELECT x FROM player_state WHERE player = 0) || ' bullets=' || ammo_left(0, 'bullets')
           || ' second=' || coalesce((SELECT x FROM player_state WHERE player = 1), 0)
           || ' slots=' || (SELECT count(*) FROM screen.slots)
           || ' health=' || (SELECT health FROM player_state WHERE player = 0)
           || ' item=' || coalesce((SELECT place FROM screen.items WHERE is_chosen), -1)
           || ' said=' || translate(coalesce(s.question, ''), E' \\n=', '___')
           || ' wads=' || (SELECT string_agg(name, ',' ORDER BY id) FROM wad.files)
           || ' monsters=' || (SELECT total_kills FROM level)
           || ' order=' || (SELECT scheduler FROM ruleset)
           || ' volume=' || (SELECT value FROM screen.settings WHERE name = 'sound_volume')
    INTO line FROM screen.state AS s, screen.status AS u, game AS g;
    RAISE NOTICE 'state %', line;
END $$;
CREATE SYSTEM report IN screen_tic AS CALL report();
"""


class Desk(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "report.sql").write_text(REPORTER)
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24",
                   "-fbdir", folder.name]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        self.env = os.environ | {
            "DISPLAY": ":" + server.stdout.readline().strip(),
            "XDG_DATA_HOME": folder.name,
            "SDL_VIDEODRIVER": "x11",
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "SDL_AUDIODRIVER": "disk",
            "SDL_DISKAUDIOFILE": str(self.folder / "sound.raw"),
            "ASAN_OPTIONS": "detect_leaks=0",  # X11 and FluidSynth keep memory of their own to the end
        }

    def start(self, *flags):
        self.launch("--mod", "report.sql", "-nomouse", *flags)

    def launch(self, *words, program=PROGRAM):
        command = [program, *words, *["-iwad", "freedoom1.wad"] * {"--game", "-iwad"}.isdisjoint(words)]
        self.game = game = subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.PIPE,
                                            stderr=subprocess.STDOUT, text=True)
        self.addCleanup(game.stdout.close)
        self.addCleanup(game.wait)
        self.addCleanup(game.kill)
        self.lines = lines = queue.Queue()
        self.said = []
        self.reader = threading.Thread(target=lambda: [*map(lines.put, game.stdout), lines.put(None)], daemon=True)
        self.reader.start()

    def next_line(self):
        try:
            return self.lines.get(timeout=PATIENCE)
        except queue.Empty:
            return None

    def until(self, test=lambda state: True, **wanted):
        deadline, state = time.monotonic() + PATIENCE, {}
        while time.monotonic() < deadline and (line := self.next_line()):
            if "notice: state" not in line:
                self.said.append(line)
                continue
            state = {name: int(value) if re.fullmatch(r"-?\d+", value) else value
                     for name, value in re.findall(r"(\w+)=(\S*)", line)}
            if wanted.items() <= state.items() and test(state):
                return state
        self.fail(f"waited for {wanted}, and last saw {state}\n{''.join(self.said[-20:])}")

    def xdotool(self, *words):
        subprocess.run(["xdotool", *words], env=self.env, check=True)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def hold(self, key, *test, **wanted):
        self.xdotool("keydown", key)
        state = self.until(*test, **wanted)
        self.xdotool("keyup", key)
        return state

    def enter(self, line):
        self.xdotool("type", "--delay", "2", line)
        self.press("Return")

    def quit(self):
        self.until(runs="true", level="true")
        self.press("F10")
        self.until(asks="true")
        self.press("y")
        self.assertEqual(self.game.wait(PATIENCE), 0)
        self.reader.join()

    def loudest_sample(self):
        return max(array.array("h", (self.folder / "sound.raw").read_bytes()))

    def screen_row(self, y):
        """The colours that the X server shows, from its frame buffer, which is an XWD file."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header, width, colours = (struct.unpack_from(">I", data, at)[0] for at in (0, 16, 76))
        row = struct.unpack_from(f"<{width}I", data, header + 12 * colours + 4 * width * y)
        return [pixel & 0xFFFFFF for pixel in row]
