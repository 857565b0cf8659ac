"""The ways that players name their files, without a window. Stand-ins for id's IWADs are cut from Freedoom."""
import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
IWAD = "SELECT name FROM wad.files WHERE id = 0"


def wad(lumps, mark=b"PWAD"):
    entries, at = [], 12
    for name, data in lumps:
        entries.append(struct.pack("<ii8s", at, len(data), name.encode()))
        at += len(data)
    return b"".join([mark, struct.pack("<ii", len(lumps), at), *(data for _, data in lumps), *entries])


def freedoom(number):
    path = subprocess.check_output([PROGRAM, "sql", "-iwad", f"freedoom{number}", "-t", "--csv", "-c",
                                    "SELECT path FROM wad.files"], text=True).strip()
    data = Path(path).read_bytes()
    count, start = struct.unpack_from("<ii", data, 4)
    return [(name.rstrip(b"\0").decode(), data[at:at + size])
            for at, size, name in struct.iter_unpack("<ii8s", data[start:start + 16 * count])]


SECOND = freedoom(2)


def first_map(name):
    start = [name for name, _ in SECOND].index("MAP01")
    return wad([(name, b""), *SECOND[start + 1:start + 11]])


class Starting(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, data):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)
        return name

    def pack(self, name, **members):
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in members.items():
                archive.writestr(member, data)
        return name

    def call(self, *words, status=0):
        env = {name: value for name, value in os.environ.items() if not name.startswith(("DOOMWAD", "XDG_DATA_HOME"))}
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, env=env | {"HOME": str(self.folder)},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=100)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def ask(self, words, *statements):
        done = self.call(*words, "--csv", "-t", *[word for sql in statements for word in ("-c", sql)])
        return done.stdout.splitlines()

    def test_a_zip_brings_its_wads_and_patches_and_the_iwad_that_suits_them(self):
        archive = self.pack("e.zip", **{"a/E1.WAD": first_map("E1M1"), "__MACOSX/._E1.WAD": b"?", "e.txt": b"",
                                        "E1.DEH": b"Misc 0\r\nInitial Health = 42\r\n"})
        patch = self.write("x.bex", b"Misc 0\nInitial Bullets = 3\n")
        self.assertEqual(self.ask(["sql", "-merge", archive, "-file", patch, "-dehlump"], "SELECT is_commercial()",
                                  "SELECT file FROM wad.lumps WHERE name = 'E1M1'",
                                  "SELECT health, bullets FROM player_state", "SAVE TO 's.save'"), ["f", "1", "42,3"])
        self.assertEqual(self.ask(["sql", "--open", "s.save"], "SELECT health FROM player_state"), ["42"])
        done = self.call("sql", "-iwad", "freedoom2", "-file", archive, "-c", "CALL screen.show_game()", "-c",
                         "\\step 35", "-c", "CALL host.idle()", "-c", "SELECT question FROM screen.state")
        self.assertIn('E1M1 of "e.zip" cannot be played', done.stderr)
        self.assertIn("The maps of e.zip", done.stdout)

    def test_a_bad_zip_is_refused_with_its_cause(self):
        good = (self.folder / self.pack("good.zip", **{"a.wad": first_map("MAP01")})).read_bytes()
        size = good.index(b"PK\1\2") + 24
        for data, cause in [(good[:-30], "cut short"), (good[:200] + b"????" + good[204:], "damaged"),
                            (good[:size] + struct.pack("<I", 1 << 31) + good[size + 4:], "1 GB"),
                            (good[:size] + struct.pack("<I", 100) + good[size + 4:], "damaged"),
                            ((self.folder / self.pack("t.zip", **{"a.txt": b""})).read_bytes(), "no WAD"),
                            ((self.folder / self.pack("t.zip", **{"a.wad": b"?"})).read_bytes(), "bad.zip/a.wad")]:
            self.assertIn(cause, self.call("sql", "-file", self.write("bad.zip", data), status=1).stderr)

    def test_bought_iwads_are_found_and_known(self):
        def without(*names):
            return [lump for lump in SECOND if lump[0] not in ("DEHACKED", "FREEDOOM", *names)]

        library = self.folder / "other disk"
        self.write(".local/share/Steam/steamapps/libraryfolders.vdf",
                   f'"1"\n{{\n\t\t"path"\t\t"{library}"\n}}'.encode())
        self.write("other disk/steamapps/common/DOOM 3 BFG Edition/base/wads/DOOM2.WAD",
                   wad([*without("TITLEPIC"), ("DMENUPIC", dict(SECOND)["TITLEPIC"])], b"IWAD"))
        self.write("GOG Games/Final DOOM/Plutonia/JUNGLE.WAD", wad(without("REDTNT2"), b"IWAD"))
        self.assertEqual(self.ask(["sql"], IWAD, "SELECT screen.map_title_picture()", "CALL screen.show_title()",
                                  "SELECT count(*) FROM screen.page"), ["DOOM2.WAD", "CWILV00", "64000"])
        self.assertEqual(self.ask(["sql", "-iwad", "jungle", "-warp", "6"], "SELECT final_doom(), complevel()",
                                  "INSERT INTO level_exit (is_secret) VALUES (FALSE)", "CALL tic()",
                                  "SELECT words = game_text('P1TEXT') FROM screen.story"), ["plutonia,4", "t"])

    def test_a_demo_picks_its_iwad_and_keeps_the_flags_that_no_header_has(self):
        header = bytes([109, 2, 2, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0])
        rules = "SELECT is_multiplayer, pistol_start FROM game, ruleset"
        self.assertEqual(self.ask(["replay", self.write("d.lmp", header + b'\x80-iwad "doom.wad" -solo-net')],
                                  "SELECT current_map()", rules), ["E2M1", "t,f"])
        self.write("d.lmp", b"Colonnade demo\npistolstart\n\n" + header + b"\x80")
        self.assertEqual(self.ask(["replay", "d.lmp"], rules), ["f,t"])

    def test_a_pistol_start_keeps_nothing(self):
        steps = ["UPDATE ammunition SET amount = 7", "CALL go_to_map(1, 2)", "\\step",
                 "SELECT bullets FROM player_state", "SELECT is_multiplayer FROM game"]
        self.assertEqual(self.ask(["sql", "-iwad", "freedoom1", "-pistolstart"], *steps), ["50", "f"])
        self.assertEqual(self.ask(["sql", "-iwad", "freedoom1", "-solo-net"], *steps), ["7", "t"])


unittest.main()
