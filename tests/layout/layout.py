"""Includes point downward, the database knows nothing of Doom, and no file outgrows its one job."""
import re
import sys
import unittest
from pathlib import Path

ROOT = Path(sys.argv.pop(1))
MAY_INCLUDE = {
    "storage": ("storage/",),
    "grammar": ("storage/base/", "grammar/"),
    "query": ("storage/", "grammar/", "query/"),
    "engine": ("storage/", "grammar/", "query/", "engine/"),
    "game": ("storage/base/", "engine/colonnade.h", "game/"),
    "client": ("storage/base/", "engine/colonnade.h", "engine/server/server.h", "game/", "client/"),
}
LONGEST_FILE = 600


def sources(*rooms):
    paths = [path for room in rooms for path in (ROOT / room).rglob("*")]
    found = [(path, path.read_text()) for path in paths if path.suffix in (".c", ".h", ".y", ".sql", ".py")]
    assert found
    return found


class Layout(unittest.TestCase):
    def test_includes_point_downward(self):
        for room, allowed in MAY_INCLUDE.items():
            for path, text in sources(room):
                for header in re.findall(r'^#include "(.*)"', text, re.M):
                    self.assertTrue(header.startswith(allowed), f"{path} includes {header}")

    def test_the_database_needs_no_window_and_no_wad(self):
        for path, text in sources("storage", "grammar", "query", "engine"):
            self.assertIsNone(re.search(r"\bSDL|\b(linedef|blockmap|subsector|sprite)", text), path)

    def test_files_stay_short(self):
        for path, text in sources(*MAY_INCLUDE, "bench", "tests"):
            self.assertLess(text.count("\n"), LONGEST_FILE, path)


unittest.main()
