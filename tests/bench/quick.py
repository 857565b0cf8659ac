"""Every benchmark runs on tiny sizes and gives well-formed figures. No time is judged."""
import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

BENCH = Path(sys.argv.pop(1)).resolve()


def run(*words):
    return subprocess.run(words, capture_output=True, text=True, timeout=170)


@unittest.skipUnless(shutil.which("zdbsp"), "zdbsp is not installed")
class Benchmarks(unittest.TestCase):
    def test_figures_and_waterfalls(self):
        with tempfile.TemporaryDirectory() as folder:
            done = run(BENCH, "--quick", "--no-peers", "--json", "--svg", folder)
            self.assertEqual(done.returncode, 0, done.stderr)
            figures = json.loads(done.stdout)["figures"]
            horde = {f["name"]: f["value"] for f in figures if f["section"] == "a horde of 200"}
            self.assertGreater(horde["those with a target"], 150)
            self.assertLessEqual(horde["tic, p50"], horde["tic, worst"])
            self.assertAlmostEqual(horde["worst tic to mean"], horde["tic, worst"] / horde["tic, mean"], delta=0.01)
            self.assertGreaterEqual(horde["the same, with each tic's least of 2 plays"], 1)
            carried = {f["name"]: f["value"] for f in figures if f["section"] == "a horde of 200 on a conveyor"}
            self.assertGreater(carried["tic, to that of the plain horde"], 0)
            for part in ("system: ", "stage: "):
                self.assertTrue(any(name.startswith(part) for name in horde), part)
            self.assertEqual(sum(f["section"] == "time at 4n to time at n" and f["value"] > 0 for f in figures), 10)
            for section, count in (("TPC-H's shapes with keys", 22), ("TPC-H's shapes without keys", 22),
                                   ("title demos at 320x200", 1), ("fights at 1920x1080", 1)):
                self.assertEqual(sum(f["section"] == section and f["value"] > 0 for f in figures), count, section)
            far = {f["name"]: f["value"] for f in figures if f["section"].startswith("a player 100 ms away")}
            self.assertGreaterEqual(far["from input to picture"], 100, "the proxy does not delay")
            for scene in ("walk", "horde", "crowd"):
                for whole in ("tic", "frame"):
                    self.assertGreater(len(ElementTree.parse(f"{folder}/{scene}-{whole}.svg").getroot()), 20)

    def test_the_written_horde_plays(self):
        with tempfile.TemporaryDirectory() as folder:
            wad = f"{folder}/horde.wad"
            self.assertEqual(run(BENCH, "--write-horde", wad, "--monsters", "300").returncode, 0)
            count = "SELECT count(*) FROM thing_state"
            done = run(BENCH.with_name("colonnade"), "sql", "-iwad", "freedoom2.wad", "-file", wad, "--csv", "-t", "-c",
                       count)
            self.assertEqual(done.stdout, "302\n", done.stderr)


unittest.main()
