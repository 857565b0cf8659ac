"""The scenes of Doom's order. Many things act on each other within a tic, and every draw of the dice shows."""
import random
from functools import partial

from quirks import QUIRKS
from scenes import (AMMUNITION, BARREL, FIRE, IDLE, INVULNERABILITY, MEGASPHERE, MONSTERS, NIGHTMARE, PLAYER, SCENES,
                    SHOOT, USE, WALK, WEAPONS, Scene, arena, corridor, scene_of, wander)
from wads import Line

PAUSE = (0, 0, 0, 129)
BLUR_SPHERE, DEATHMATCH_START = 2024, 11


def crowd(weapon, *monsters, gift=INVULNERABILITY, tics=450, **options):
    """A player wanders and shoots among three of each monster, and some barrels."""
    dice = random.Random(weapon)
    plan = arena(MEGASPHERE, gift, *WEAPONS[weapon][0], *AMMUNITION)
    cells = dice.sample([(x, y) for x in range(4, 10) for y in range(9) if (x, y) != (6, 2)], 3 * len(monsters) + 3)
    for cell, kind in zip(cells, [MONSTERS[monster] for monster in monsters] * 3 + [BARREL] * 3):
        plan.put(*cell, kind, angle=dice.randrange(8) * 45)
    moves = [(forward // 3, strafe, turn // 2, FIRE) for forward, strafe, turn, _ in wander(dice, tics)]
    return scene_of(plan, [(1, 0, 0, 0)] + [IDLE] * 30 + moves, **options)


def paused():
    """Seven tics of pause change which of a revenant's missiles home."""
    scene = crowd("fist", "revenant")
    scene.commands[100:100] = [PAUSE] + [IDLE] * 6 + [PAUSE]
    return scene


def ghost():
    """A door crushes a dead imp, and an arch-vile raises what is left."""
    plan, halls = corridor(12, INVULNERABILITY, *WEAPONS["super-shotgun"][0])
    halls[3].tag, halls[8].tag, halls[8].ceiling = 1, 2, 0
    plan.lines[halls[0], halls[1]] = Line(4, 1)
    plan.lines[halls[1], halls[2]] = Line(2, 2)
    plan.put(3, 0, MONSTERS["imp"], flags=15)
    plan.put(10, 0, MONSTERS["arch-vile"], angle=180)
    commands = [(1, 0, 0, 0)] + [IDLE] * 35 + [SHOOT] * 5 + [IDLE] * 50 + [WALK] * 7 + [IDLE] * 260
    return scene_of(plan, commands + [WALK] * 8 + [IDLE] * 400)


def company(deathmatch):
    """Four players shoot, die and come back."""
    dice = random.Random(deathmatch)
    plan = arena()
    for seat, (x, y) in enumerate([(3, 3), (3, 5), (2, 2)], 1):
        plan.put(x, y, PLAYER + seat, angle=90 * seat)
    for nth in range(8):
        plan.put(1 + nth % 4, 3 + nth // 4, DEATHMATCH_START, *WEAPONS["rocket-launcher"][0], 2046, angle=45 * nth)
    for y, monster in enumerate(["imp", "chaingunner", "cacodemon", "demon"]):
        plan.put(8, 2 * y + 1, MONSTERS[monster], angle=180)
    players = [[(*move[:3], USE if tic % 20 == 0 else FIRE) for tic, move in enumerate(wander(dice, 1300))]
               for _ in range(4)]
    return scene_of(plan, [command for tic in zip(*players) for command in tic], players=4, deathmatch=deathmatch)


def interlude(wait):
    """The tallies and the story after MAP06 take their time, and the dice go on from where they were."""
    plan, halls = corridor(5)
    plan.lines[halls[0], halls[1]] = Line(52)
    plan.put(4, 0, MONSTERS["imp"], angle=180)
    presses = ([SHOOT] + [IDLE] * 2) * 40
    return Scene({"MAP06": plan.level(), "MAP07": crowd("pistol", "revenant").maps["MAP01"]},
                 [WALK] * 20 + [IDLE] * wait + presses + [IDLE] * 150)


SHARED = ["lines-lifts", "lines-crusher", "lines-teleporters", "sectors-lights", "sectors-floors-in-a-suit",
          "death-brain", "fight-cubes", "fight-respawning"]
CROWDS = {
    "crowd-gunners": partial(crowd, "super-shotgun", "zombieman", "shotgun-guy", "chaingunner", "spectre"),
    "crowd-throwers": partial(crowd, "rocket-launcher", "imp", "mancubus", "baron", "arch-vile"),
    "crowd-souls": partial(crowd, "plasma-rifle", "pain-elemental", "lost-soul", tics=700),
    "crowd-blurred": partial(crowd, "bfg", "arachnotron", "cacodemon", "demon", gift=BLUR_SPHERE),
    "crowd-on-nightmare": partial(crowd, "chainsaw", "demon", "imp", skill=NIGHTMARE),
    "crowd-paused": paused,
    "crowd-ghost": ghost,
    **{f"company-{rules}": partial(company, rules) for rules in (0, 2)},
    **{f"interlude-{wait}": partial(interlude, wait) for wait in (0, 170)},
    **QUIRKS,
}
ALL_SCENES = SCENES | CROWDS
NAMES = {"waves": list(SCENES), "doom": SHARED + list(CROWDS)}
