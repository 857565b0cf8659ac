"""The scenes: each is a small PWAD and a demo, made the same every time, which any Doom engine can play."""
import hashlib
import random
import shutil
import struct
import zlib
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import wads
from wads import ALL_SKILLS, Line, Plan

FREEDOOM = Path("/usr/share/games/doom")
IWAD_CHECKSUMS = {"freedoom1.wad": 0x6F2106F4, "freedoom2.wad": 0x8A85658C}  # CRC-32, of release 0.12.1

# A command is (forward, strafe, turn, buttons). With CHANGE, the bits above it hold a weapon's slot.
FIRE, USE, CHANGE = 1, 2, 4
IDLE, WALK, RUN, SHOOT = (0, 0, 0, 0), (25, 0, 0, 0), (50, 0, 0, 0), (0, 0, 0, FIRE)
EASIEST, ULTRA_VIOLENCE, NIGHTMARE = 0, 3, 4

PLAYER, LANDING, BARREL, BACKPACK, MEGASPHERE, INVULNERABILITY = 1, 14, 2035, 8, 83, 2022
KEYS = [5, 6, 13]
AMMUNITION = [BACKPACK, 17, 17, 2046, 2048, 2049]
PICKUPS = [2014, 2015, 2011, 2012, 2018, 2019, 2013, 2007, 2008, 2010, 2047, 2048, 2049, 2046, 17, BACKPACK, 2005,
           2001, 82, 2002, 2003, 2004, 2006, *KEYS, 38, 39, 40, 2023, MEGASPHERE, 2026, 2045, 2025, INVULNERABILITY]
MONSTERS = {
    "zombieman": 3004, "shotgun-guy": 9, "chaingunner": 65, "ss": 84, "imp": 3001, "demon": 3002, "spectre": 58,
    "lost-soul": 3006, "cacodemon": 3005, "hell-knight": 69, "baron": 3003, "arachnotron": 68, "pain-elemental": 71,
    "revenant": 66, "mancubus": 67, "arch-vile": 64, "spider": 7, "cyberdemon": 16,
}
WEAPONS = {  # what gives it, and its slot
    "fist": ([], 1), "berserk": ([2023], 1), "chainsaw": ([2005], 1), "pistol": ([], 2), "shotgun": ([2001], 3),
    "super-shotgun": ([82], 3), "chaingun": ([2002], 4), "rocket-launcher": ([2003], 5), "plasma-rifle": ([2004], 6),
    "bfg": ([2006], 7),
}
EXIT_LINES, EXIT_SECTOR = [11, 51, 52, 124], 11
LINES = {
    "doors": [2, 3, 4, 16, 29, 42, 46, 50, 61, 63, 75, 76, 86, 90, 103],
    "fast-doors": [99, *range(105, 117), *range(133, 138)],
    "ceilings": [6, 25, 40, 41, 43, 44, 49, 72, 73, 77, 141],
    "lifts": [10, 21, 53, 62, 87, 88, 120, 121, 122, 123],
    "platforms": [14, 15, 20, 22, 47, 66, 67, 68, 95],
    "falling-floors": [19, 23, 36, 37, 38, 45, 60, 70, 71, 82, 83, 84, 98, 102],
    "rising-floors": [5, 18, 24, 30, 55, 56, 58, 59, 64, 65, 69, 91, 92, 93, 94, 96, 101, 119, *range(128, 133), 140],
    "stairs": [7, 8, 100, 127],
    "lights": [12, 13, 17, 35, 79, 80, 81, 104, 138, 139],
}
STOPPED_BY = {53: 54, 87: 89, 25: 57, 73: 74}


@dataclass
class Scene:
    maps: dict  # the demo starts on the first
    commands: list
    is_drawn: bool = False
    skill: int = ULTRA_VIOLENCE
    has_monsters: bool = True
    players: int = 1  # their commands alternate
    deathmatch: int = 0

    def files(self):
        name = next(iter(self.maps))
        episode, number = (1, int(name[3:])) if name.startswith("MAP") else (int(name[1]), int(name[3]))
        header = bytes([109, self.skill, episode, number, self.deathmatch, 0, 0, not self.has_monsters, 0,
                        *(seat < self.players for seat in range(4))])
        tics = b"".join(struct.pack("bbbB", *command) for command in self.commands)
        return {"scene.wad": wads.pack_wad(self.maps), "scene.lmp": header + tics + b"\x80"}

    def fingerprint(self):
        return hashlib.sha256(b"".join(self.files().values())).hexdigest()[:16]

    def write(self, folder):
        """Writes scene.wad and scene.lmp, and returns the flags that load the map from that folder."""
        for name, contents in self.files().items():
            Path(folder, name).write_bytes(contents)
        return ["-iwad", iwad_of(next(iter(self.maps))), "-file", "scene.wad"]


def iwad_of(map_name):
    return FREEDOOM / ("freedoom2.wad" if map_name.startswith("MAP") else "freedoom1.wad")


@cache
def read_iwad(path):
    return path.read_bytes()


def missing_need():
    """What this machine lacks to make the scenes as they were recorded, if anything."""
    for name, checksum in IWAD_CHECKSUMS.items():
        if not (FREEDOOM / name).exists() or zlib.crc32(read_iwad(FREEDOOM / name)) != checksum:
            return f"{FREEDOOM / name} is not there, or is not the release that was recorded"
    return None if shutil.which("zdbsp") else "zdbsp is not installed"


def scene_of(plan, commands, map_name="MAP01", **options):
    return Scene({map_name: plan.level()}, commands, **options)


def choose(slot):
    return (0, 0, 0, CHANGE | (slot - 1) << 3)


def using(command, tics):
    """The use key works only as it goes down."""
    return [(*command[:3], USE * (tic % 2)) for tic in range(tics)]


def wander(dice, tics, button=USE):
    commands = []
    while len(commands) < tics:
        move = [dice.choice(ways) for ways in [(50, 50, 25, 0, -25), (0, 0, 0, 40, -24), (0, 0, 1, -2, 3, -5)]]
        commands += [(*move, button)] + [(*move, 0)] * dice.randint(5, 23)
    return commands[:tics]


def walk(map_name):
    """On one of Freedoom's maps, without its exits: start on some pickup, look all round, then run and use."""
    dice = random.Random(map_name)
    level = wads.read_map(read_iwad(iwad_of(map_name)), map_name)
    things, lines = wads.unpack(level, "THINGS"), wads.unpack(level, "LINEDEFS")
    x, y, *_ = dice.choice([thing for thing in things if thing[3] in PICKUPS])
    things = [[x, y, 0, PLAYER, ALL_SKILLS]] + [thing for thing in things if thing[3] != PLAYER]
    for line in lines:
        line[3] *= line[3] not in EXIT_LINES
    level |= {"THINGS": wads.pack("THINGS", things), "LINEDEFS": wads.pack("LINEDEFS", lines)}
    return Scene({map_name: level}, [(0, 0, 8, 0)] * 32 + wander(dice, 178), is_drawn=True, has_monsters=False)


def corridor(length, *gifts):
    """A row of sectors from west to east, with the player in the first. Returns the plan and the sectors."""
    plan = Plan(64)
    plan.put(0, 0, PLAYER, *gifts)
    return plan, [plan.lay(x, 0) for x in range(length)]


def tagged_lines(family):
    """Each line lies across a corridor, and works a bay of its own. The player shoots, uses and crosses all, twice."""
    dice = random.Random(family)
    specials = LINES[family]
    triggers = [(special, tag) for tag, special in enumerate(specials, 1)]
    triggers += [(STOPPED_BY[special], tag) for special, tag in triggers if special in STOPPED_BY]
    plan, halls = corridor(len(triggers) + 2, *KEYS)
    for x, trigger in enumerate(triggers):
        plan.lines[halls[x], halls[x + 1]] = Line(*trigger)
    for tag in range(1, len(specials) + 1):
        def lay(y, floor, ceiling, **more):
            return plan.lay(2 * tag, y, floor=floor + dice.randrange(12), ceiling=ceiling + dice.randrange(12),
                            light=dice.randrange(96, 256), **more)
        lay(3, 0, 150, tag=tag)
        lay(2, -60, 200, floor_flat=b"FLAT5_4")
        lay(4, -30 if family == "falling-floors" else 30, 110 if family != "doors" else 220)
        lay(5, 0, 250)
    tics = 6 * len(halls) + 20
    there = [SHOOT] * 5 + using(RUN, tics)
    back = [(-50, 0, 0, 0)] * tics
    wait = 850 if family == "doors" else 200  # some doors stay shut for 30 seconds
    return scene_of(plan, [RUN] + [IDLE] * 15 + there + back + [IDLE] * 100 + there + [IDLE] * wait)


def manual_doors(keys):
    """Without the keys, the first lock stops the player."""
    specials = [1, 31, 117, 118, 26, 27, 28, 32, 33, 34]
    plan, halls = corridor(2 * len(specials) + 2, *keys)
    for x, special in enumerate(specials):
        halls[2 * x + 1].ceiling = 0
        plan.lines[halls[2 * x], halls[2 * x + 1]] = Line(special, wall=b"BIGDOOR2")
    return scene_of(plan, ([(25, 0, 0, USE)] + [WALK] * 54) * 12, is_drawn=not keys)


def donut():
    """A switch and a scrolling wall are in view."""
    plan = Plan(64)
    hall = plan.lay(0, 0, 5, 5, floor=16, floor_flat=b"FLAT5_4")
    porch = plan.lay(-1, 2, floor=16)
    pillar = plan.lay(2, 2, floor=80, tag=1)
    ring = plan.lay(1, 1, 3, 3, floor=-8, floor_flat=b"NUKAGE1", special=5)
    plan.cells[2, 2] = pillar
    plan.sectors = [porch, ring, hall, pillar]
    plan.lines[porch, hall] = Line(9, 1, grating=b"MIDGRATE")
    plan.lines[hall, None] = Line(48)
    plan.put(-1, 2, PLAYER)
    return scene_of(plan, using(IDLE, 140) + [WALK] * 40, is_drawn=True)


def switch():
    """A button that lights the room, and comes out again."""
    plan, (near, far) = corridor(2)
    near.tag, far.ceiling = 1, 0
    plan.lines[near, far] = Line(138, 1, wall=b"SW1COMP")
    return scene_of(plan, [IDLE] * 5 + using(IDLE, 2) + [IDLE] * 45, is_drawn=True)


def crusher():
    """It comes down on a barrel, a monster, what that drops, and the player."""
    plan, halls = corridor(2, MEGASPHERE)
    plan.lay(2, 0, 5, tag=1)
    plan.lines[halls[0], halls[1]] = Line(73, 1)
    plan.put(6, 0, BARREL)
    plan.put(4.5, 0, MONSTERS["zombieman"])
    return scene_of(plan, [WALK] * 17 + [IDLE] * 500)


def teleporters():
    """The player lands on a monster, and another monster takes lines that are only for its kind."""
    plan, halls = corridor(8, INVULNERABILITY)
    for tag, (x, special) in enumerate([(0, 39), (3, 97), (6, 125), (5, 126)], 1):
        plan.lines[halls[x], halls[x + 1]] = Line(special, tag)
    for tag, x, angle in [(1, 2, 0), (2, 4, 180), (3, 5, 90), (4, 7, 180)]:
        halls[x].tag = tag
        plan.put(x, 0, LANDING, angle=angle)
    plan.sectors[5:] = plan.sectors[:4:-1]  # these lines face the monster
    plan.lines |= {(b, a): line for (a, b), line in plan.lines.items() if line.special in (125, 126)}
    plan.put(2, 0, MONSTERS["imp"])
    plan.put(7, 0, MONSTERS["demon"], angle=180)
    return scene_of(plan, [WALK] * 110 + [IDLE] * 100, is_drawn=True)


def exit_line(special):
    """Through the tallies to the next map, which is told by where the player starts."""
    maps = {}
    for x, name in [(0, "MAP15"), (2, "MAP16"), (3, "MAP31")]:
        plan, halls = corridor(5)
        plan.lines[halls[0], halls[1]] = Line(special)
        plan.things.clear()
        plan.put(x, 0, PLAYER)
        maps[name] = plan.level()
    return Scene(maps, using(WALK, 80))


def sector_lights():
    plan, halls = corridor(16)
    for x, special in enumerate([1, 2, 3, 8, 12, 13, 17]):
        halls[2 * x + 1].special, halls[2 * x + 1].light = special, 255 - 8 * x
        halls[2 * x].light = 64 + 8 * x
    return scene_of(plan, [(8, 0, 0, 0)] * 210, is_drawn=True)


def sector_floors(*gifts, skill=ULTRA_VIOLENCE):
    """A secret, each floor that hurts, and at last the one that ends the level."""
    plan, halls = corridor(7, *gifts)
    for hall, special in zip(halls[1:], [9, 7, 5, 16, 4, EXIT_SECTOR]):
        hall.special = special
    return scene_of(plan, ([WALK] * 8 + [IDLE] * 50) * 6 + [IDLE] * 500, skill=skill)


def sector_doors():
    """One closes after 30 seconds, and the other opens after five minutes."""
    plan, halls = corridor(5)
    halls[1].special, halls[3].special, halls[3].ceiling = 10, 14, 0
    return scene_of(plan, [IDLE] * 10800)


def pickups(skill):
    """A hurt player takes one of everything, and waits until the powers have run out."""
    plan, halls = corridor(len(PICKUPS) + 3)
    halls[0].special = 16
    for x, kind in enumerate(PICKUPS, 1):
        plan.put(x, 0, kind)
    halls[-1].special = 7
    is_drawn = skill == ULTRA_VIOLENCE
    return scene_of(plan, [IDLE] * 70 + [WALK] * 310 + [IDLE] * (0 if is_drawn else 2200), skill=skill,
                    is_drawn=is_drawn)


def ledges():
    """Steps of 24 units, falls that are soft and hard, a low lintel, and a step of 25 that is too high."""
    plan, halls = corridor(14)
    for hall, floor in zip(halls, [0, 24, 48, 72, 96, 120, 90, 90, -60, -60, -60, -60, -60, -35]):
        hall.floor, hall.ceiling, hall.ceiling_flat = floor, 256, b"F_SKY1"
    halls[11].ceiling, halls[11].ceiling_flat = -4, b"CEIL3_5"
    return scene_of(plan, [WALK] * 150 + [(50, 40, 1, 0)] * 40, is_drawn=True)


def arena(*gifts):
    """A yard under the sky, with a pillar and a dais. The player looks east from the cell (2, 4)."""
    plan = Plan(128)
    plan.lay(0, 0, 10, 9, ceiling=256, ceiling_flat=b"F_SKY1", light=176)
    plan.lay(4, 5, 2, 2, floor=16, ceiling=256, floor_flat=b"FLAT5_4", ceiling_flat=b"F_SKY1", light=208)
    del plan.cells[6, 2]
    plan.put(2.1, 4.2, PLAYER, *gifts)
    return plan


def duel(monster, seed=0, **options):
    """A monster attacks a player who stands still."""
    dice = random.Random(f"{monster} {seed}")
    plan = arena(MEGASPHERE)
    plan.put(dice.uniform(6, 8), dice.uniform(4, 7), MONSTERS[monster], angle=180)
    return scene_of(plan, [(1, 0, 0, 0)] + [IDLE] * 450, **options)


def execution(monster):
    """A monster is hurt and killed in a passage that is too narrow for it to dodge."""
    width, tics = {"spider": (272, 1100), "cyberdemon": (96, 1400), "baron": (64, 500), "arch-vile": (64, 600),
                   "mancubus": (112, 400), "arachnotron": (144, 400)}.get(monster, (80, 250))
    weapon = "super-shotgun" if tics > 300 else "chaingun"
    plan = Plan(width)
    plan.lay(0, 0, 400 // width + 1, ceiling=160)
    plan.put(0, 0, PLAYER, MEGASPHERE, INVULNERABILITY, *WEAPONS[weapon][0], *AMMUNITION, *[2049] * 2)
    plan.put(250 / width, 0, MONSTERS[monster], angle=180)
    return scene_of(plan, [(1, 0, 0, 0)] + [SHOOT] * tics)


def practice(weapon):
    """The player holds fire on a monster that comes at him."""
    gifts, slot = WEAPONS[weapon]
    plan = arena(MEGASPHERE, *gifts, *AMMUNITION)
    plan.put(3.6 if slot == 1 else 5.5, 4.3, MONSTERS["demon" if slot < 5 else "baron"], angle=180)
    commands = [(1, 0, 0, 0), IDLE if gifts else choose(slot)] + [IDLE] * 45 + [SHOOT] * 130
    return scene_of(plan, commands, is_drawn=True)


def feud(seed, *monsters):
    """Monsters in each other's line of fire, around a player who cannot be hurt, and shoots now and then."""
    dice = random.Random(seed)
    plan = arena(INVULNERABILITY)
    for i, monster in enumerate(monsters):
        plan.put(4 + 2 * i, dice.uniform(4, 4.4), MONSTERS[monster], angle=180)
    return scene_of(plan, [(1, 0, 0, 0)] + ([SHOOT] * 20 + [IDLE] * 230) * 4)


def spray():
    """The BFG's rays find monsters on both sides of the one that the ball hits."""
    plan = arena(INVULNERABILITY, *WEAPONS["bfg"][0])
    for y in (4.2, 3, 6.4, 7.6):
        plan.put(6, y, MONSTERS["baron"])
    return scene_of(plan, [(1, 0, 0, 0)] + [IDLE] * 45 + [SHOOT] * 5 + [IDLE] * 80)


def dodging():
    """The player runs from side to side, so that a revenant's missiles must turn."""
    plan = arena(INVULNERABILITY)
    plan.put(9, 4, MONSTERS["revenant"], angle=180)
    return scene_of(plan, [(1, 0, 0, 0)] + ([(0, 40, 0, 0)] * 40 + [(0, -40, 0, 0)] * 40) * 8)


def barrels():
    """The nearest is placed last, so that in Doom too the others are not moved until the tic after its blast."""
    plan = arena(MEGASPHERE)
    plan.put(3.7, 3.8, MONSTERS["zombieman"])
    for x in (3.7, 3.2):
        plan.put(x, 4.2, BARREL)
    return scene_of(plan, [(1, 0, 0, 0)] + [SHOOT] * 70 + [IDLE] * 70, is_drawn=True)


def resurrection(skill, tics, *others):
    """The player kills an imp, which an arch-vile raises, or which returns by itself on Nightmare."""
    plan = arena(INVULNERABILITY, *WEAPONS["super-shotgun"][0])
    plan.put(3.5, 4.2, MONSTERS["imp"], angle=180)
    plan.put(8.5, 4.2, *others)
    return scene_of(plan, [(1, 0, 0, 0)] + [IDLE] * 35 + [SHOOT] * 10 + [IDLE] * tics, skill=skill)


def keen():
    """His death opens the door with tag 666."""
    plan, halls = corridor(5)
    halls[3].ceiling, halls[3].tag = 0, 666
    plan.put(2, 0, 72)
    return scene_of(plan, [SHOOT] * 350)


def last_boss():
    """The eye spits cubes, which become monsters."""
    plan = arena(INVULNERABILITY)
    plan.put(8, 8, 89, angle=225)
    plan.put(9, 0, 88)
    plan.put(7, 1, 87)
    plan.put(1, 1, 87)
    return scene_of(plan, [(1, 0, 0, 0)] + [IDLE] * 20 + [SHOOT] + [IDLE] * 450, "MAP30")


def brain():
    """Its death ends the level."""
    plan, _ = corridor(5, *WEAPONS["chaingun"][0], *AMMUNITION)
    plan.put(3, 0, 88)
    return scene_of(plan, [(1, 0, 0, 0)] + [SHOOT] * 180 + [IDLE] * 150, "MAP30")


SCENES = {
    **{f"walk-{name}": partial(walk, name) for name in ["E1M1", "E2M3", "E3M5", "MAP01", "MAP07", "MAP14"]},
    "walk-ledges": ledges,
    **{f"lines-{family}": partial(tagged_lines, family) for family in LINES},
    "lines-manual-doors": partial(manual_doors, KEYS),
    "lines-locked-doors": partial(manual_doors, []),
    "lines-donut": donut,
    "lines-switch": switch,
    "lines-crusher": crusher,
    "lines-teleporters": teleporters,
    **{f"lines-exit-{special}": partial(exit_line, special) for special in EXIT_LINES},
    "sectors-lights": sector_lights,
    "sectors-floors": partial(sector_floors, 2013, 2018),
    "sectors-floors-in-a-suit": partial(sector_floors, 2025, skill=EASIEST),
    "sectors-doors": sector_doors,
    "items-pickups": partial(pickups, ULTRA_VIOLENCE),
    "items-powers": partial(pickups, EASIEST),
    **{f"weapon-{weapon}": partial(practice, weapon) for weapon in WEAPONS},
    **{f"duel-{monster}": partial(duel, monster) for monster in MONSTERS},
    "duel-on-nightmare": partial(duel, "imp", skill=NIGHTMARE),
    **{f"death-{monster}": partial(execution, monster) for monster in MONSTERS},
    "death-keen": keen,
    "death-brain": brain,
    "fight-spray": spray,
    "fight-dodging": dodging,
    "fight-barrels": barrels,
    "fight-raising": partial(resurrection, ULTRA_VIOLENCE, 600, MONSTERS["arch-vile"]),
    "fight-respawning": partial(resurrection, NIGHTMARE, 3300),
    "fight-cubes": last_boss,
    # With most other seeds, two monsters act on each other within a tic, which waves do not follow.
    "feud-demon": partial(feud, 5, "demon", "imp"),
    "feud-cacodemon": partial(feud, 3, "cacodemon", "hell-knight"),
    "feud-baron": partial(feud, 4, "baron", "zombieman", "imp"),
}
