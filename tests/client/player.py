"""What a player does around the game, in the real window: files, saves, options and finding the console."""
import ctypes
import shutil
import struct
import subprocess
import unittest
import zipfile
from pathlib import Path

from desk import PATIENCE, PROGRAM, Desk

PWAD = b"PWAD" + struct.pack("<ii", 1, 13) + b"1" + struct.pack("<ii8s", 12, 1, b"NOTHING")
BOX = (11, 11, 18)  # the shade of the console, over black


class Player(Desk):
    def click(self, x, y):
        """On Doom's page of 320 by 200, in a window of 640 by 480."""
        self.xdotool("mousemove", str(2 * x), str(y * 12 // 5), "click", "1")

    def shows_box(self):
        """Whether the top right corner is shaded, as under a message of the host's."""
        return all(-3 <= byte - shade <= 32
                   for pixel in self.screen_row(3)[-150:] for byte, shade in zip(pixel.to_bytes(3, "big"), BOX))

    def test_saves_have_pages_belong_to_their_wads_and_follow_a_death(self):
        (self.folder / "extra.wad").write_bytes(PWAD)
        old = self.folder / "kept/freedoom1.wad"
        old.mkdir(parents=True)
        subprocess.run([PROGRAM, "sql", "-iwad", "freedoom1.wad", "-file", "extra.wad", "-warp", "1", "2", "-q", "-c",
                        f"SAVE TO '{old}/0.save'"], cwd=self.folder, check=True)
        flags = ["-savedir", "kept", "-nosound", "-nomonsters"]
        self.start(*flags)
        start = self.until(slots=1, runs="true")
        self.press("F3", "Return")
        self.until(lambda state: "extra.wad" in state["said"], menu="load")
        self.press("space", "Escape")
        self.hold("w", lambda state: state["x"] != start["x"])
        self.press("F2", "Right", "Down", "Return", "b", "Return")
        self.until(slots=2, runs="true")
        self.assertEqual((old / "7.txt").read_text(), "B")

        self.press("grave")
        self.enter("UPDATE ammunition SET amount = 7;")
        self.until(bullets=7)
        self.press("grave", "F6")
        self.until(slots=3)
        self.press("grave")
        self.enter("INSERT INTO hits (victim, amount) SELECT entity, 500 FROM players;")
        self.enter("\\resume")
        self.until(health=0)
        self.press("grave", "F6")
        self.until(asks="true")
        self.press("x")
        self.hold("space", health=100, bullets=7)
        self.quit()

        self.start("-savedir", "kept", "-nosound")
        self.until(scene="title")
        self.press("F9")
        self.until(scene="game", bullets=7)
        self.quit()

        self.start("extra.wad", *flags)
        self.until(slots=1, runs="true")
        self.press("F3", "Return")
        self.until(map=2, runs="true")
        self.press("F2", "Return", "Return")
        self.until(lambda state: list(old.glob("extra.wad-*/0.save")))

    def test_the_mouse_works_the_menus_and_keys_are_bound_there(self):
        self.launch("--mod", "report.sql", "-nosound", "-width", "640", "-height", "480", "-config", "mine.cfg")
        self.until(lambda state: len(set(self.screen_row(200))) > 10)  # the pointer means nothing without a picture
        self.click(160, 20)
        self.until(menu="main")
        self.click(160, 88)
        self.until(menu="options")
        self.press("s", "Return")
        self.until(menu="sound")
        self.click(80 + 8 * 4 + 4, 86)
        self.until(volume=3)
        self.xdotool("click", "3")
        self.until(menu="options")
        self.press("k", "Return")
        self.until(menu="keys")
        self.click(60, 8 + 8 * 10 + 5)
        self.until(lambda state: "fire" in state["said"])
        self.press("w")
        self.until(asks="false", menu="keys")
        self.press("Down", "Delete", "Escape", "Return", "n", "Return", "Return", "Return")
        start = self.until(scene="game", runs="true")
        self.assertEqual(self.hold("w", bullets=49)["x"], start["x"])
        self.press("F2")
        self.until(menu="save")
        self.assertEqual({self.until()["item"] for _ in range(10)}, {0}, "letting the mouse go has chosen a slot")
        self.press("Escape")
        self.quit()
        kept = (self.folder / "mine.cfg").read_text().splitlines()
        for line in ("forward = up pad_dpup", "use =", "always_run = 1"):
            self.assertIn(line, kept)
        self.assertTrue(any(line.startswith("fire = w ") for line in kept))

    def test_the_console_is_announced_pauses_and_types_nothing_by_itself(self):
        self.start("-warp", "1", "1", "-nosound")
        self.until(lambda state: self.shows_box())
        for bullets, layout in enumerate(["fr", "es", "de"]):
            subprocess.run(["setxkbmap", layout], env=self.env, check=True)
            self.press("49")  # the code of the key under Escape
            self.enter(f"UPDATE ammunition SET amount = {bullets};")
            paused = self.until(bullets=bullets)
            self.assertEqual([self.until()["tic"] for _ in range(3)], [paused["tic"]] * 3)
            self.press("Escape")
            self.until(lambda state: state["tic"] > paused["tic"])
        subprocess.run(["setxkbmap", "us"], env=self.env, check=True)
        self.until(lambda state: not self.shows_box())
        self.press("grave")
        self.enter("\\pause")
        self.enter("UPDATE ammunition SET amount = 9;")
        paused = self.until(bullets=9)
        self.press("grave")
        self.until(lambda state: self.shows_box(), tic=paused["tic"])
        self.press("Pause")
        self.until(lambda state: state["tic"] > paused["tic"] and not self.shows_box())

    def test_the_title_plays_its_demos_in_dooms_order_and_a_new_game_is_in_waves(self):
        (self.folder / "hurry.sql").write_text("CREATE SYSTEM hurry IN screen_tic AS UPDATE screen.state "
                                               "SET title_tics = title_tics + 50;")
        self.start("--mod", "hurry.sql", "-nosound")
        self.until(scene="demo", order="doom", tic=20)
        self.press("Return", "Return", "Return", "Return")
        self.until(scene="game", order="waves")

    def test_the_horde_needs_no_other_step(self):
        """A copy of ./run finds all installed and built, so that it changes nothing outside the folder."""
        build = self.folder / "build"
        build.mkdir()
        (build / "build.ninja").touch()
        for name in ("colonnade", "colonnade-bench"):
            (build / name).symlink_to(PROGRAM.with_name(name))
        for tool, answer in (("ninja", "no work to do"), ("dpkg-query", "all installed")):
            (build / tool).write_text(f"#!/bin/sh\necho {answer}\n")
            (build / tool).chmod(0o755)
        self.env["PATH"] = f"{build}:{self.env['PATH']}"
        run = shutil.copy(Path(__file__).parents[2] / "run", self.folder)
        self.launch("--horde", "500", "-iwad", "freedoom2", "--mod", "report.sql", "-nosound", program=run)
        self.until(monsters=500, runs="true")

    def drop(self, path):
        """The last steps of XDND: the offer of a list of URIs, and its delivery."""
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.env["DISPLAY"].encode()))
        found = subprocess.check_output(["xdotool", "search", "--onlyvisible", "--class", "colonnade"], env=self.env)
        window = int(found.split()[0])
        enter, uris, primary = (x11.XInternAtom(display, name, 0)
                                for name in (b"XdndEnter", b"text/uri-list", b"PRIMARY"))
        text = (self.folder / path).as_uri().encode() + b"\r\n"
        x11.XChangeProperty(display, *map(ctypes.c_ulong, (window, primary, uris)), 8, 0, text, len(text))
        client_message, selection_notify = 33, 31
        for fields in ([client_message, 0, 0, 0, window, enter, 32, window, 5 << 24, uris],
                       [selection_notify, 0, 0, 0, window, primary, uris, primary]):
            x11.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0), (ctypes.c_long * 24)(*fields))
        x11.XCloseDisplay(display)

    def test_a_dropped_file_is_played_and_a_bad_one_ends_nothing(self):
        with zipfile.ZipFile(self.folder / "my maps.zip", "w") as archive:
            archive.writestr("EXTRA.WAD", PWAD)
        (self.folder / "cut.wad").write_bytes(PWAD[:-4])
        header = bytes([109, 2, 1, 3, 0, 0, 0, 1, 0, 1, 0, 0, 0])
        (self.folder / "walk.lmp").write_bytes(header + bytes([25, 0, 0, 0] * 5) + b"\x80")
        self.start("-warp", "1", "1", "-nosound")
        self.until(runs="true")
        self.drop("cut.wad")
        self.until(lambda state: "damaged" in state["said"])
        self.press("x")
        self.drop("my maps.zip")
        self.until(lambda state: "dropped" in state["said"])
        self.press("y")
        self.until(wads="freedoom1.wad,my", scene="title")
        self.drop("walk.lmp")
        self.until(wads="freedoom1.wad,my", map=3, tic=5)
        self.until(lambda state: state["scene"] != "game")
        for words in (["walk.lmp"], ["-fastdemo", "walk"]):
            self.game.kill()
            self.start(*words, "-nosound")
            self.until(map=3, tic=5)
            self.assertEqual(self.game.wait(PATIENCE), 0)


unittest.main()
