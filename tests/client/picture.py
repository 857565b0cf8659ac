"""The picture in the real window: its size and shape, what lies over it, and the split screen."""
import struct
import unittest

from desk import Desk

WIDE = (640, 360)
TOP = (480 - WIDE[1]) // 2
GREEN, PANEL, HEADING, WALL_LINE = 0x60FF60, 0x101018, 0x802820, 0xFC0000
SLOW_FRAME = """
CREATE TABLE burden AS SELECT 5000000 AS weight;
CREATE OR REPLACE VIEW frame AS
SELECT x, y, 0x808080 AS rgb
FROM generate_series(0, render.width() - 1) AS x, generate_series(0, render.last_row()) AS y
UNION ALL
SELECT 0, 0, 0 FROM burden, generate_series(1, weight) AS n WHERE sqrt(n + random()) < 0;
"""


class Picture(Desk):
    def play(self, settings, *flags, size=WIDE):
        (self.folder / "mine.cfg").write_text(settings)
        self.start("-config", "mine.cfg", "-warp", "1", "1", "-nomonsters", "-nosound",
                   "-geometry", "%dx%d" % size, *flags)
        self.until(runs="true")

    def row(self, y, left=0, right=WIDE[0]):
        return self.screen_row(TOP + y)[left:right]

    def sees(self, test):
        self.until(lambda state: test())

    def is_dark(self, *place):
        return self.row(*place).count(0) > 0.9 * len(self.row(*place))

    def drawn_size(self):
        shots = self.folder / "colonnade/screenshots"
        shot = shots / f"{len(list(shots.glob('*.png'))) + 1:04}.png"
        self.press("F12")
        self.sees(shot.exists)
        return struct.unpack_from(">II", shot.read_bytes(), 16)

    def test_one_player_chooses_what_to_see(self):
        self.play("adaptive_size 0\n")
        self.sees(lambda: len(set(self.row(200, 0, 70))) > 2 and len(set(self.row(200, 570))) > 2)
        self.assertEqual(self.drawn_size(), WIDE)

        bar = self.row(354)
        self.press("equal")
        self.sees(lambda: self.row(354) != bar and any(pixel >> 16 > 128 > pixel & 0xFFFF for pixel in self.row(342)))
        self.press("equal")
        self.sees(lambda: not any(pixel >> 16 > 128 > pixel & 0xFFFF for pixel in self.row(342)))
        self.press("minus", "minus")
        self.sees(lambda: self.row(354) == bar)

        def shows_tallies():
            return any(pixel > 0xB00000 and pixel % 0x010101 == 0 for pixel in self.row(298, 0, 60))
        self.assertFalse(shows_tallies() or GREEN in self.row(151))
        self.press("Escape", "o", "Return", "p", "Return", "c", "Return", "k", "Return", "Escape")
        self.sees(lambda: shows_tallies() and GREEN in self.row(151))

        self.press("Home")
        self.sees(lambda: HEADING in self.row(18, 0, 200) and HEADING in self.row(18, 440) and PANEL in self.row(63))
        self.press("Home", "End")
        self.sees(lambda: PANEL not in self.row(63) and self.is_dark(280))
        self.press("End", "End")
        self.sees(lambda: not self.is_dark(280) and GREEN not in self.row(151))
        self.press("End", "End", "End")
        self.sees(lambda: GREEN in self.row(151))

        self.press("F5")
        self.sees(lambda: self.is_dark(200, 0, 75))
        self.assertEqual(self.drawn_size(), (320, 200))
        self.quit()
        self.assertLessEqual({"resolution = 1", "crosshair = 1", "level_stats = 1", "screen_size = 0"},
                             set((self.folder / "mine.cfg").read_text().splitlines()))

    def test_two_players_fill_the_window_and_each_has_a_map(self):
        self.play("adaptive_size 0\n", "--players", "2")

        def maps():
            return [self.is_dark(250, left, left + 320) and
                    any(WALL_LINE in self.row(y, left, left + 320) for y in range(130, 190, 4)) for left in (0, 320)]
        self.sees(lambda: not any(self.is_dark(y, left, left + 320) for y in (20, 250, 357) for left in (0, 320)))
        self.press("y")
        self.sees(lambda: maps() == [False, True])
        self.press("Tab")
        self.sees(lambda: maps() == [True, True])
        self.press("y")
        self.sees(lambda: maps() == [True, False])
        self.assertEqual(self.drawn_size(), WIDE)

    def test_late_frames_get_smaller_and_still_fill_the_window(self):
        (self.folder / "slow.sql").write_text(SLOW_FRAME)
        self.play("", "--mod", "slow.sql")
        self.sees(lambda: self.drawn_size()[0] < WIDE[0])
        self.assertEqual(set(self.row(100)), {0x808080})


unittest.main()
