"""Just enough of the WAD format to take a map from Freedoom, or to draw one on squared paper."""
import struct
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import astuple, dataclass
from pathlib import Path

MAP_LUMPS = "THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP".split()
RECORDS = {
    "THINGS": "<hhhhh",  # x, y, angle, type, flags
    "LINEDEFS": "<HHHHHHH",  # v1, v2, flags, special, tag, front side, back side
    "SIDEDEFS": "<hh8s8s8sH",  # x offset, y offset, upper, lower, middle, sector
    "VERTEXES": "<hh",
    "SECTORS": "<hh8s8shhh",  # floor, ceiling, floor flat, ceiling flat, light, special, tag
}
NO_SIDE = 0xFFFF
BLOCKING, TWO_SIDED = 1, 4
ALL_SKILLS = 7


def read_map(wad, name):
    """The lumps of a map, by name."""
    count, offset = struct.unpack_from("<ii", wad, 4)
    entries = list(struct.iter_unpack("<ii8s", wad[offset:offset + 16 * count]))
    first = [entry[2].rstrip(b"\0") for entry in entries].index(name.encode()) + 1
    return {lump: wad[at:at + size] for lump, (at, size, _) in zip(MAP_LUMPS, entries[first:])}


def pack_wad(maps):
    body = directory = b""
    for name, level in maps.items():
        for lump in [name, *MAP_LUMPS]:
            data = level.get(lump, b"")
            directory += struct.pack("<ii8s", 12 + len(body), len(data), lump.encode())
            body += data
    return b"PWAD" + struct.pack("<ii", len(directory) // 16, 12 + len(body)) + body + directory


def unpack(level, lump):
    return [list(row) for row in struct.iter_unpack(RECORDS[lump], level[lump])]


def pack(lump, rows):
    return b"".join(struct.pack(RECORDS[lump], *row) for row in rows)


def build_nodes(level):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.wad").write_bytes(pack_wad({"MAP01": level}))
        subprocess.run(["zdbsp", "--zero-reject", "-o", "out.wad", "in.wad"], cwd=folder, check=True,
                       capture_output=True)
        return read_map(Path(folder, "out.wad").read_bytes(), "MAP01")


@dataclass(eq=False)
class Sector:
    floor: int = 0
    ceiling: int = 128
    floor_flat: bytes = b"FLOOR4_8"
    ceiling_flat: bytes = b"CEIL3_5"
    light: int = 160
    special: int = 0
    tag: int = 0


@dataclass
class Line:
    special: int = 0
    tag: int = 0
    flags: int = 0
    offsets: tuple = (0, 0)
    wall: bytes = b"STARTAN2"
    grating: bytes = b"-"  # the middle texture, if it has two sides


class Plan:
    """A map of square cells, with x to the east and y to the north.

    `lines[a, b]` is the border of two sectors, and `lines[a, None]` the walls of one. A border's front is the sector
    that was laid first.
    """

    def __init__(self, cell_size):
        self.size, self.cells, self.sectors, self.lines, self.things = cell_size, {}, [], defaultdict(Line), []

    def lay(self, x, y, width=1, depth=1, **properties):
        sector = Sector(**properties)
        self.sectors.append(sector)
        self.cells |= {(x + i, y + j): sector for i in range(width) for j in range(depth)}
        return sector

    def put(self, x, y, *kinds, angle=0, flags=ALL_SKILLS):
        """Places things in the middle of a cell, whose coordinates may have fractions."""
        self.things += [(round((x + 0.5) * self.size), round((y + 0.5) * self.size), angle, kind, flags)
                        for kind in kinds]

    def borders(self):
        """Yields the start, end, front and back of each side of a cell that parts two sectors, or one from the void."""
        for (x, y), front in self.cells.items():
            corners = [(x, y), (x, y + 1), (x + 1, y + 1), (x + 1, y), (x, y)]
            for start, end, beyond in zip(corners, corners[1:], [(x - 1, y), (x, y + 1), (x + 1, y), (x, y - 1)]):
                back = self.cells.get(beyond)
                if back is None or self.sectors.index(front) < self.sectors.index(back):
                    yield start, end, front, back

    def level(self):
        vertexes, lines, sides = {}, [], []
        for start, end, front, back in self.borders():
            line = self.lines[front, back]
            ends = [vertexes.setdefault((x * self.size, y * self.size), len(vertexes)) for x, y in (start, end)]
            lines.append([*ends, line.flags | (TWO_SIDED if back else BLOCKING), line.special, line.tag,
                          len(sides), len(sides) + 1 if back else NO_SIDE])
            sides += [[*line.offsets, line.wall, line.wall, line.grating if back else line.wall,
                       self.sectors.index(face)] for face in (front, back) if face]
        parts = {"LINEDEFS": lines, "SIDEDEFS": sides, "VERTEXES": vertexes, "SECTORS": map(astuple, self.sectors)}
        level = build_nodes({lump: pack(lump, rows) for lump, rows in parts.items()})
        return level | {"THINGS": pack("THINGS", self.things)}
