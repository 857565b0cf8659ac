#!/usr/bin/env python3
"""Tests the tests: makes one wrong change at a time to the game's SQL, and looks for a scene that notices.

Nothing is rebuilt. The SQL lies in the program as plain text, so each change is made in a copy of the program. The
old text must occur once, whatever its spacing, and the new text may be no longer than it.
"""
import argparse
import re
import sys
import tempfile
from pathlib import Path

import digests
import engines
from scenes import SCENES

# What goes wrong, the scenes to try first, the text that marks the place, the part that changes, and what it becomes.
MUTANTS = [
    ("wall textures at double scale", "walk", "4294967295 / greatest(scale, 1)", "4294967295", "2147483647"),
    ("transposed flats", "walk", "((v >> 20) & (63 * 64)) + ((u >> 26) & 63)",
     "v >> 20) & (63 * 64)) + ((u", "u >> 20) & (63 * 64)) + ((v"),
    ("a sky that turns at half speed", "walk-ledges", "is_sky_flipped::INTEGER, 0)) >> 22", "22", "23"),
    ("walls lit alike in all directions", "walk", "WHEN w.x1 = w.x2 THEN 1 ELSE 0 END", "THEN 1", "THEN 0"),
    ("flats that darken too soon", "walk", "80 / (clamp(distance >> 20", "80", "72"),
    ("a wall's edge rounded down", "walk", "plus(edge, 4095) >> 12", "4095", "2048"),
    ("lower textures pegged wrongly", "walk", "w.is_lower_unpegged THEN w.top ELSE w.back_floor",
     "is_lower", "is_upper"),
    ("sprites that turn late", "weapon", "p.angle + deg(405) / 2", "405", "385"),
    ("sprites never mirrored", "weapon", "THEN width - 1 - u ELSE u", "width - 1 - u", "u"),
    ("the weapon a row too low", "weapon", "fixed(201) / 2", "201", "199"),
    ("bright frames left dark", "weapon", "f.is_bright THEN 0 ELSE render.shade_at_scale", "THEN 0", "THEN 9"),
    ("sprites in front of all walls", "walk", "RETURN scale <= far_scale OR (scale <= near_scale AND",
     "scale <= far_scale OR", "FALSE AND"),
    ("a diagonal step of 46341", "duel", "speed * 47000", "47000", "46341"),
    ("a grudge of 50", "feud", "full_grudge() RETURNS INTEGER RETURN 100", "100", "50"),
    ("a wrong distance formula", "duel", "(least(abs(dx), abs(dy)) >> 1)", ">> 1", ">> 2"),
    ("more friction", "walk", "RETURN fixed(29) / 32", "fixed(29) / 32", "0xE700"),
    ("stopping sooner", "sectors", "stopping_speed() RETURNS INTEGER RETURN fixed(1) / 16", "16", "8"),
    ("steps of 25 units", "walk-ledges", "highest_step() RETURNS INTEGER RETURN fixed(24)", "24", "25"),
    ("a fall that starts slowly", "walk-ledges", "WHEN speed = 0 THEN -2 * pull", "-2", "-1"),
    ("sliding closer to walls", "walk", "slide_margin() RETURNS INTEGER RETURN fixed(1) / 32", "32", "64"),
    ("a faster bob", "walk", "(8192 / 20)", "20", "19"),
    ("a shorter reach for use", "lines", "use_reach() RETURNS INTEGER RETURN fixed(64)", "64", "56"),
    ("a shorter daze after teleports", "lines-tele", "teleport_daze() RETURNS INTEGER RETURN 18", "18", "17"),
    ("crushers that hurt less", "lines-crusher", "crush_damage() RETURNS INTEGER RETURN 10", "10", "9"),
    ("buttons that come out early", "lines-switch", "button_tics() RETURNS INTEGER RETURN 35", "35", "34"),
    ("doors that close early", "lines-doors", "('door', 'door', 1, fixed(2), 0, 'lowest_ceiling', -4, NULL, 150",
     "150", "149"),
    ("a quicker strobe", "sectors-lights", "(3, 'strobe', 35, FALSE)", "35", "34"),
    ("milder slime", "sectors-floors", "(5, 10, 0, NULL, 0, FALSE)", "10", "9"),
    ("green armor as good as blue", "sectors-floors", "WHEN 1 THEN harm / 3", "3", "2"),
    ("a suit that wears out early", "items", "('radiation_suit', 2100", "2100", "2000"),
    ("a shorter flash on pickups", "items", "pickup_flash_tics() RETURNS INTEGER RETURN 6", "6", "5"),
    ("weapons that rise slowly", "weapon", "weapon_speed() RETURNS INTEGER RETURN fixed(6)", "6", "5"),
    ("a chainsaw that jerks less", "weapon-chainsaw", "saw_miss() RETURNS BIGINT RETURN deg(90) / 21", "21", "22"),
    ("a narrower BFG spray", "fight-spray", "deg(90) / 40 * ray", "40", "50"),
    ("weaker blasts", "weapon-rocket", "usual_blast() RETURNS INTEGER RETURN 128", "128", "127"),
    ("weaker pushes", "duel", "RETURN fixed(1) / 8 * 100", "fixed(1) / 8", "8191"),
    ("corpses that never burst", "fight-barrels", "h.points < -c.health", "-c.health", "-99999"),
    ("a longer reach for blows", "duel-demon", "minus(d.radius, fixed(20))", "20", "12"),
    ("gunmen who shoot less", "duel", "WHEN melee_state = 0 THEN 64 + 128", "128", "64"),
    ("missiles that home slowly", "fight-dodging", "RETURN deg(90) / 16 * 3", "3", "2"),
    ("slower lost souls", "duel-lost", "charge_speed() RETURNS INTEGER RETURN fixed(20)", "20", "19"),
    ("slower floating", "duel-pain", "float_speed() RETURNS INTEGER RETURN fixed(4)", "fixed(4)", "fixed(3)"),
    ("an arch-vile's fire further off", "duel-arch", "fire_distance() RETURNS INTEGER RETURN fixed(24)", "24", "25"),
]


def mutate(program, text, old, new):
    """The program's bytes with `old` changed to `new` within `text`, or None unless that is found just once."""
    places = list(re.finditer(rb"\s+".join(map(re.escape, text.encode().split())), program))
    if len(places) != 1:
        return None
    start, end = places[0].span()
    changed = text.replace(old, new).encode().ljust(end - start)
    assert text.count(old) == 1 and len(changed) == end - start, text
    return program[:start] + changed + program[end:]


def verdict(mutant, order, likely):
    """Whether a scene noticed, and how. A mutant that cannot even play proves nothing about the scenes."""
    try:
        for name in sorted(SCENES, key=lambda name: not name.startswith(likely)):
            if difference := digests.check(mutant, order, name):
                return True, "caught by " + difference.split(";")[0]
    except engines.EngineFailed as error:
        return False, f"BROKEN: {error}"
    return False, "MISSED"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""], help="only the changes whose names hold one of these")
    parser.add_argument("--program", type=Path, default="build/colonnade", help="one that passes fidelity.py check")
    parser.add_argument("--order", choices=engines.ORDERS, default="waves")
    args = parser.parse_args()
    program, caught = args.program.read_bytes(), 0
    chosen = [mutant for mutant in MUTANTS if any(word in mutant[0] for word in args.words)]
    with tempfile.TemporaryDirectory() as folder:
        mutant = Path(folder, "colonnade")
        mutant.touch(0o700)
        for name, likely, *change in chosen:
            is_caught, how = False, f"LOST: {change[0]!r} is not in the program exactly once"
            if mutated := mutate(program, *change):
                mutant.write_bytes(mutated)
                is_caught, how = verdict(mutant, args.order, likely)
            caught += is_caught
            print(f"{name}: {how}", flush=True)
    print(f"{caught} of {len(chosen)} changes caught")
    return not chosen or caught < len(chosen)


if __name__ == "__main__":
    sys.exit(main())
