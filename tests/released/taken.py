#!/usr/bin/env python3
"""A save of version 0.1.0 whose names the game has taken since must open whole: taken.py COLONNADE.

That version wrote taken.save after running taken.sql. Neither is ever written again.
"""
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COLONNADE = sys.argv.pop(1)
SAVE = Path(__file__).resolve().parent / "taken.save"

ANSWERS = {
    "CALL give_command(0, 50, 0, 0, 1); CALL tic(); CALL tic(); CALL tic(); SELECT count(*) FROM frame": "64000",
    "TABLE saved_public.dice ORDER BY id": "1,6,brook 2,6,river",
    "TABLE saved_public.draws": "6,9,dice",
    "SELECT id FROM waters('river')": "2",
    "SELECT tics FROM saved_public.overlays": "7",
    "SELECT count(*), min(name) FROM saved_host.sounds": "3,hello Ann",
    "TABLE saved_information_schema.tables": "mine",
    "TABLE words": "1,2,four,5,-6,7",
    "SET ROLE spectator; SELECT nine FROM saved_public.draws; RESET ROLE": "9",
    "DELETE FROM saved_public.dice WHERE id = 1; TABLE bets": "2,two,dusk",
    "INSERT INTO saved_public.dice (water) VALUES ('brook'), ('river') ON CONFLICT DO NOTHING RETURNING *": "3,6,brook",
    "SELECT substring(definition FROM '(\\w+)(\\(| AS| IN)') FROM catalog.left_out ORDER BY 1":
        "bfg_flash_type has_shadows may_stomp plan_strokes sky stomped_by",
    "SELECT eye_height() = fixed(30), fixed('four'::TEXT)": "t,4",
    "SELECT name, schedule, enabled FROM catalog.systems WHERE origin = 'user' ORDER BY name":
        "clear_batch,tic_end,f count_waits,sector_motion,t double_tics,saved_drifting,t greet_guests,tic_end,t "
        "roar,waking,t saved_note_old_saves,tic_end,f saved_watch_moves,saved_drifting,t",
    "SELECT name FROM catalog.routines WHERE origin = 'user' AND schema IN ('public', 'render') ORDER BY name":
        "cardinality eye_height fixed greet unnest waters",
    "SELECT name FROM catalog.tables WHERE origin = 'user' AND schema IN ('public', 'render', 'host') ORDER BY name":
        "bets savepoint sheets words",
}
MOVED = "dice draws drifting face_of host information_schema note_old_saves overlays stream watch_moves"
NOT_KEPT = ("bfg_flash_type clear_batch count_waits has_shadows may_stomp plan_strokes queue_for_exits sheets sky "
            "stomped_by")


class Taken(unittest.TestCase):
    def check(self, save, first):
        """Returns the first name in each notice, and in each warning."""
        script = first + "".join(f"{query}; SELECT 'cut';" for query in ANSWERS)
        done = subprocess.run([COLONNADE, "sql", "--open", save, "-iwad", "freedoom2.wad", "--csv", "-t", "-f", "-"],
                              input=script, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        answers = [" ".join(part.splitlines()) for part in done.stdout.split("cut\n")]
        self.assertEqual(dict(zip(ANSWERS, answers)), ANSWERS)
        return [" ".join(sorted(set(re.findall(f'^{severity}: [^"]*"(\\w+)"', done.stderr, re.M))))
                for severity in ("notice", "warning")]

    def test_it_opens_and_so_does_its_next_save(self):
        with tempfile.TemporaryDirectory() as folder:
            self.assertEqual(self.check(SAVE, f"SAVE TO '{folder}/again';"), [MOVED, NOT_KEPT])
            self.assertEqual(self.check(f"{folder}/again", ""), ["", ""])


unittest.main()
