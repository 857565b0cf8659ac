"""Includes and calls point downward, the database knows nothing of Doom, and no file outgrows its one job."""
import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(sys.argv.pop(1))
LIBRARY = sys.argv.pop(1)
MAY_INCLUDE = {
    "storage": ("storage/",),
    "grammar": ("storage/base/", "grammar/"),
    "query": ("storage/", "grammar/", "query/"),
    "engine": ("storage/", "grammar/", "query/", "engine/"),
    "game": ("storage/base/", "engine/colonnade.h", "game/"),
    "client": ("storage/base/", "engine/colonnade.h", "engine/server/server.h", "game/", "client/"),
}
# From the bottom up. A room may use those before it, by way of their one header. The server is not in the library.
ENGINE_ROOMS = ("rows", "catalog", "session", "dml", "routine", "ddl", "persist", "system_views", "utility", "api",
                "server")
# What each room of query/ may include of the others. The optimizer and the executor meet only in physical/.
QUERY_ROOMS = {
    "functions": (),
    "kernels": (),
    "compile": ("kernels",),
    "bind": ("functions",),
    "operators": ("functions", "kernels"),
    "physical": ("functions", "kernels", "operators"),
    "optimize": ("functions", "kernels", "operators", "physical"),
    "exec": ("functions", "kernels", "compile", "operators", "physical"),
    "prepared": ("functions", "kernels", "operators", "physical", "optimize", "exec"),
}
LONGEST_FILE = 600


def sources(*rooms):
    paths = [path for room in rooms for path in (ROOT / room).rglob("*")]
    found = [(path, path.read_text()) for path in paths if path.suffix in (".c", ".h", ".y", ".sql", ".py")]
    assert found
    return found


def includes(text):
    return re.findall(r'^#include "(.*)"', text, re.M)


def symbols(option):
    """Pairs of a room of the engine and a global symbol of one of its object files."""
    listing = subprocess.run(["nm", "-A", "-g", option, LIBRARY], check=True, capture_output=True, text=True).stdout
    found = re.findall(rf"\bengine_({'|'.join(ENGINE_ROOMS)})_\w+\.c\.o:.* (\S+)$", listing, re.M)
    assert found
    return found


class Engine(unittest.TestCase):
    def test_every_file_is_in_a_room(self):
        entries = {path.name for path in (ROOT / "engine").iterdir()}
        self.assertEqual(entries - set(ENGINE_ROOMS),
                         {"README.md", "colonnade.h", "colonnade.map", "meson.build", "upcalls.h"})

    def test_a_room_includes_only_the_one_header_of_each_room_below(self):
        for place, room in enumerate(ENGINE_ROOMS):
            allowed = {f"engine/{lower}/{lower}.h" for lower in ENGINE_ROOMS[:place]}
            allowed |= {"engine/colonnade.h", "engine/upcalls.h"} if place >= ENGINE_ROOMS.index("session") else set()
            for path, text in sources(f"engine/{room}"):
                for header in includes(text):
                    is_own = header.startswith(f"engine/{room}/") and path.name != f"{room}.h"
                    self.assertTrue(is_own or header in allowed or not header.startswith("engine/"),
                                    f"{path} includes {header}")

    def test_the_seam_includes_no_room(self):
        headers = includes((ROOT / "engine/upcalls.h").read_text())
        self.assertEqual([header for header in headers if header.startswith("engine/")], ["engine/colonnade.h"])

    def test_no_room_links_to_one_above(self):
        homes = {symbol: room for room, symbol in symbols("--defined-only")}
        for room, symbol in symbols("--undefined-only"):
            home = homes.get(symbol, room)
            self.assertLessEqual(ENGINE_ROOMS.index(home), ENGINE_ROOMS.index(room), f"{room} uses {symbol} of {home}")

    def test_only_attempts_jump(self):
        for path, text in sources("engine"):
            self.assertIsNone(re.search(r"setjmp|longjmp", text), path)


class Query(unittest.TestCase):
    def test_rooms_include_only_what_they_may(self):
        self.assertEqual({path.name for path in (ROOT / "query").iterdir() if path.is_dir()}, set(QUERY_ROOMS))
        for room, others in QUERY_ROOMS.items():
            for path, text in sources(f"query/{room}"):
                for used in re.findall(r'^#include "query/(\w+)/', text, re.M):
                    self.assertIn(used, (room, *others), path)


class Layout(unittest.TestCase):
    def test_includes_point_downward(self):
        for room, allowed in MAY_INCLUDE.items():
            for path, text in sources(room):
                for header in includes(text):
                    self.assertTrue(header.startswith(allowed), f"{path} includes {header}")

    def test_the_database_needs_no_window_and_no_wad(self):
        for path, text in sources("storage", "grammar", "query", "engine"):
            self.assertIsNone(re.search(r"\bSDL|\b(linedef|blockmap|subsector|sprite)", text), path)

    def test_files_stay_short(self):
        for path, text in sources(*MAY_INCLUDE, "bench", "tests"):
            self.assertLess(text.count("\n"), LONGEST_FILE, path)


unittest.main()
