"""Scenes for the faults of Doom's that its order keeps. Each plays differently without its fault."""
from scenes import (FIRE, IDLE, INVULNERABILITY, LANDING, MONSTERS, PLAYER, SHOOT, USE, WALK, Scene, corridor,
                    scene_of, using)
from wads import Line, Plan

CANDLE, CLIP = 34, 2007


def crushing_stairs():
    """A step rises under an imp in a low cell."""
    plan, halls = corridor(3)
    plan.lines[halls[0], halls[1]] = Line(8, 1)
    plan.lay(1, 2, ceiling=58, tag=1)
    plan.put(1, 2, MONSTERS["imp"])
    return scene_of(plan, [WALK] * 15 + [IDLE] * 60)


def double_door():
    """Both halves of the door's front open it for good, and the player uses one and then the other."""
    plan, _ = corridor(0)
    hall, door = plan.lay(0, 0, 1, 2, ceiling=256), plan.lay(1, 0, 1, 2, ceiling=0)
    plan.lay(2, 0, 1, 2, ceiling=256)
    plan.lines[hall, door] = Line(31)
    return scene_of(plan, using(IDLE, 4) + using((0, -40, 0, 0), 30) + [IDLE] * 70)


def double_lights():
    """Two lines each start a strobe in a sector that flashes already."""
    plan, halls = corridor(4)
    halls[3].tag, halls[3].special, halls[3].light = 1, 1, 240
    plan.lines[halls[0], halls[1]] = plan.lines[halls[1], halls[2]] = Line(17, 1)
    return scene_of(plan, [WALK] * 25 + [IDLE] * 150)


def fog_below_a_step():
    """A demon's centre crosses a teleporter just as its edge, 30 units ahead, mounts a step."""
    plan = Plan(30)
    yard, porch = plan.lay(9, 0, 5, 3), plan.lay(8, 0, 1, 3)
    plan.lay(0, 0, 8, 3, floor=16, tag=1)
    plan.lines[yard, porch] = Line(97, 1)
    plan.put(1, 1, PLAYER)
    plan.put(4, 1, LANDING)
    plan.put(12, 1, MONSTERS["demon"], angle=180)
    return scene_of(plan, [IDLE] * 90)


def soul_by_a_crusher():
    """A lost soul begins each charge on top of a clip, beside a ceiling that moves."""
    plan, halls = corridor(5, INVULNERABILITY)
    plan.lay(3, 1, ceiling=400, tag=1)
    plan.lines[halls[0], halls[1]] = Line(73, 1)
    plan.put(3, 0, MONSTERS["lost-soul"], angle=180)
    for x in range(8, 18):
        plan.put(x / 4, 0, CLIP)
    return scene_of(plan, [WALK] * 8 + [IDLE] * 200)


def volley_at_nothing():
    """A mancubus goes on firing at a lost soul that hit it, and that its first fireballs have killed."""
    plan, _ = corridor(0, INVULNERABILITY)
    plan.lay(0, -1, 9, 3)
    plan.put(3, 0, MONSTERS["mancubus"], angle=180)
    for y in (-1, 0, 1):
        plan.put(7, y, MONSTERS["lost-soul"], angle=180)
    return scene_of(plan, [(1, 0, 0, FIRE)] + [IDLE] * 700)


def short_reject():
    """What lies past the empty lump hides the player's sector from some of the others."""
    plan, _ = corridor(16, INVULNERABILITY)
    for x in range(2, 8):
        plan.put(x, 0, MONSTERS["imp"], angle=180)
    return Scene({"MAP01": plan.level() | {"REJECT": b""}}, [(1, 0, 0, 0)] + [IDLE] * 60)


def stray_secret_exit():
    """A secret exit on a map that has no secret level leads to the map that was last announced, which is itself."""
    maps = {}
    for name, special in [("MAP01", 52), ("MAP02", 124), ("MAP03", 0)]:
        plan, halls = corridor(3)
        plan.lines[halls[0], halls[1]] = Line(special)
        plan.put(2, 0, *[CANDLE] * len(maps))
        maps[name] = plan.level()
    return Scene(maps, ([WALK] * 12 + [SHOOT, IDLE] * 12) * 3)


def queue_of_corpses():
    """Of more than 32 corpses, the one whose player came back first goes. The first player waits long to come back."""
    plan = Plan(64)
    plan.lay(0, 0, 4, 1, special=16)
    for seat in range(4):
        plan.put(seat, 0, PLAYER + seat)
    return scene_of(plan, [(0, 0, 0, USE * (seat > 0 or tic > 900)) for tic in range(1700) for seat in range(4)],
                    players=4)


def original_par():
    """Freedoom's patch gives MAP10 another par time than Doom's, and nobody hurries the count."""
    plan, halls = corridor(3)
    plan.lines[halls[0], halls[1]] = Line(52)
    return Scene({"MAP10": plan.level(), "MAP11": corridor(1)[0].level()},
                 [WALK] * 12 + [IDLE] * 211 + [SHOOT, IDLE] * 15)


QUIRKS = {f"quirk-{make.__name__.replace('_', '-')}": make
          for make in [crushing_stairs, double_door, double_lights, fog_below_a_step, soul_by_a_crusher,
                       volley_at_nothing, short_reject, stray_secret_exit, queue_of_corpses, original_par]}
