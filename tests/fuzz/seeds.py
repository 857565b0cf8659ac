#!/usr/bin/env python3
"""Writes a target's first inputs: seeds.py TARGET FOLDER COLONNADE. Then runs COMMAND... on them, if one follows."""
import io
import pathlib
import random
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib

TESTS = pathlib.Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "query"))
import differential  # noqa: E402
import statements  # noqa: E402

PATCH = b"""Patch File for DeHackEd v3.0
Doom version = 19

Thing 2 (Trooper)
Hit points = 0x32 ; fifty
Bits = SOLID+SHOOTABLE

Pointer 5 (Frame 12)
Codep Frame = 3

Text 4 5
TROOPOSS

[PARS]
par 1 1 30 # seconds

[STRINGS]
GOTARMOR = Two \\
  lines\\n
"""


def words(*numbers):
    return b"".join(struct.pack("<H", number & 0xFFFF) for number in numbers)


def longs(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def name(text):
    return text.encode().ljust(8, b"\0")


def archive(lumps):
    body, directory = b"", b""
    for title, content in lumps.items():
        directory += longs(12 + len(body), len(content)) + name(title)
        body += content
    return b"IWAD" + longs(len(lumps), 12 + len(body)) + body + directory


def png(colonnade):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    def picture(colour_type, row, *more):
        return b"".join([b"\x89PNG\r\n\x1a\n", chunk(b"IHDR", struct.pack(">IIBBxxx", 2, 3, 8, colour_type)), *more,
                         chunk(b"IDAT", zlib.compress((b"\0" + row) * 3)), chunk(b"IEND", b"")])

    return [picture(6, b"\xff\0\0\xff\0\0\0\0", chunk(b"grAb", struct.pack(">ii", 1, -2))),
            picture(3, b"\0\1", chunk(b"PLTE", b"abcdef"), chunk(b"tRNS", b"\0"))]


def umapinfo(colonnade):
    return [b'map E1M1 { // one\n levelname = "A \\"b\\"" /* two */ bossaction = Fatso, 23, 666 intertext = clear }']


def wad(colonnade):
    node = words(0, 0, 256, 256, 256, 0, 0, 256, 256, 0, 0, 256)
    room = {
        "E1M1": b"", "THINGS": words(128, 128, 0, 1, 7),
        "LINEDEFS": b"".join(words(i, (i + 1) % 4, 1, 0, 0, 0, -1) for i in range(4)),
        "SIDEDEFS": words(0, 0) + name("-") * 2 + name("WALL") + words(0),
        "VERTEXES": words(0, 0, 0, 256, 256, 256, 256, 0),
        "SEGS": b"".join(words(i, (i + 1) % 4, 0x4000 * (1 - i), i, 0, 0) for i in range(4)),
        "SSECTORS": words(2, 0, 2, 2), "NODES": node + words(0x8001, 0x8000),
        "SECTORS": words(0, 128) + name("FLOOR") * 2 + words(255, 0, 0), "REJECT": b"\0",
        "BLOCKMAP": words(-8, -8, 1, 1, 5, 0, 1, -1),
    }
    segs = b"".join(longs(i, (i + 1) % 4) + words(i) + b"\0" for i in range(4))
    extended = longs(4, 1, 5, 5, 2, 2, 2, 4) + segs + longs(1) + node + longs(0x80000001, 0x80000000)
    picture = words(2, 3, 0, 0) + longs(16, 16) + bytes([0, 3, 0, 1, 2, 3, 0, 255])
    art = {
        "PNAMES": longs(1) + name("PLAIN"),
        "TEXTURE1": longs(1, 8) + name("WALL") + words(0, 0, 4, 4, 0, 0, 1, 1, 1, 0, 0, 0),
        "PLAIN": picture, "STBAR": picture, "S_START": b"", "TROOA1": picture, "TROOA2A8": picture, "S_END": b"",
        "F_START": b"", "FLOOR": bytes(4096), "F_END": b"", "DEHACKED": PATCH,
        "PLAYPAL": bytes(768), "COLORMAP": bytes(34 * 256),
    }
    deep = {
        "SEGS": b"".join(longs(i, (i + 1) % 4) + words(0, i, 0, 0) for i in range(4)),
        "SSECTORS": words(2, 2, 0, 2, 0, 0), "NODES": name("xNd4") + node + longs(0x80000000, 0x80000001),
    }
    boom = {
        "LOOSE": bytes(4096), "FF_END": b"", "FF_START": b"", "BARS": picture, "FLAT": png(colonnade)[0], "F_END": b"",
        "STBAR": png(colonnade)[1], "C_START": b"", "FOG": b"short", "C_END": b"",
        "ANIMATED": b"\0" + (name("FLAT") + b"\0") * 2 + longs(8) + b"\xff",
        "SWITCHES": (name("WALL") + b"\0") * 2 + words(1),
    }
    plain = {title: art[title] for title in ("PLAYPAL", "COLORMAP", "PNAMES", "TEXTURE1")}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as both:
        both.writestr("room.wad", archive(room))
        both.writestr("room.deh", PATCH, zipfile.ZIP_STORED)
    return [archive(room | deep), archive(plain | boom), archive(room), archive(room | {"NODES": b"XNOD" + extended}),
            archive(room | {"NODES": b"ZNOD" + zlib.compress(extended)}), archive(art), PATCH, packed.getvalue()]


def sql(colonnade):
    """Each SQL test that needs no game, in pieces after its first record, and some generated statements."""
    for path in sorted(path for area in ("query", "engine", "plan") for path in TESTS.glob(f"sql/{area}/*.test")):
        records = re.findall(r"^(?:statement|query).*\n((?:(?!----).+\n)+)", path.read_text(), re.M)
        for start in range(1, len(records), 4):
            yield ";".join(records[:1] + records[start:start + 4]).encode()
    generator = statements.Statements(random.Random(1))
    for _ in range(100):
        text = differential.in_dialect(generator.case().sql, 0)
        yield re.sub(r"\b(none|one|heap|sparse|tens|under|exact|over)\b", "few", text).encode()


def save(colonnade):
    script = """
        CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE ROLE guest; CREATE COMPONENT mind (m mood NOT NULL);
        CREATE TABLE things (id SERIAL PRIMARY KEY, t TEXT UNIQUE, d REAL CHECK (d > 0), b BYTEA, g BIGINT,
                             up INTEGER REFERENCES things);
        CREATE FUNCTION f(n INTEGER) RETURNS INTEGER RETURN n + 1; CREATE VIEW v AS SELECT f(id) FROM things;
        CREATE SYSTEM s IN step AS DELETE FROM mind; GRANT SELECT ON v TO guest; CREATE INDEX ON things (up);
        INSERT INTO entities VALUES (1), (7); INSERT INTO mind VALUES (7, 'glad');
        INSERT INTO things (t, d, b, g, up) VALUES ('a', 0.5, '\\x00', -1, NULL), (NULL, NULL, NULL, NULL, 1);
        CREATE TABLE more AS SELECT 1.50 AS n, to_timestamp(0) AS at, ARRAY['sad'::mood, NULL] AS moods;
        SAVE TO 'seed'"""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([colonnade, "sql", "--bare", "--csv", "-c", script], cwd=folder, check=True)
        return [pathlib.Path(folder, "seed").read_bytes()]


def csv(colonnade):
    return [b'\0' b'1,"a ""b""\r\nc",0.5,\\x00\r\n,,,\n', b"\1" b"1\ta\\tb\\101\t\\N\t\\\\x01\n\\.\n",
            b"\2\xef\xbb\xbf" b"n,t,d,b\n-7,\xc3\xa9,1e9,ab",
            b"\3" b"nil;'a\\'b';NaN;''\n", b"\4" b"head\n1,a\\,b,2,\n",
            b"\5" b"PGCOPY\n\xff\r\n\0" + struct.pack(">iihiii2sidih", 0, 0, 4, 4, 7, 2, b"ab", 8, 0.5, -1, -1)]


def value(colonnade):
    """The first byte is a TypeKind, plus 16 for an array and 32 for the binary form."""
    return [b"\x09-012.50e-3", b"\x0a2024-02-29T12:00:01.5+05:45", b'\x16{a b, "\\"" ,NULL}', b"\x19{1.50,-1e9}",
            b"\x15{-0,NaN}", b'\x17{"\\\\x0001"}', b"\x29" + struct.pack(">6h", 2, 0, 0x4000, 2, 12, 5000),
            b"\x2a" + bytes(8), b"\x32" + struct.pack(">8i", 1, 1, 23, 2, 1, 4, -7, -1)]


def demo(colonnade):
    return [bytes([109, 2, 1, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0]) + bytes([25, 0, 1, 1] * 6) + b"\x80"]


def audio(colonnade):
    score = bytes([0x40, 0, 30, 0x90, 0xBC, 100, 0x81, 5, 0x00, 60, 0x2F, 128, 0x30, 11, 0x60])
    return [b"MUS\x1a" + words(len(score), 16, 1, 0, 0, 0) + score, words(3, 11025) + longs(64) + bytes(range(64))]


def message(kind, *parts):
    body = b"".join(parts)
    return kind + struct.pack(">I", len(body) + 4) + body


def feed(colonnade):
    return [b"\1" + message(b"T", b"\0\2", *(title + bytes(19) for title in (b"a", b"b")))
            + message(b"D", b"\0\2\0\0\0\2hi\xff\xff\xff\xff") + message(b"C", b"SELECT 1\0"),
            b"\2" + message(b"E", b"C42501\0Mno\0\0"),
            b"\3" + message(b"P", b"\0\5\0\4\0\1", zlib.compress(b"\1\x09" + bytes(16) + b"rgb")),
            b"\3" + message(b"P", b"\0\5\0\4\0\0", zlib.compress(b"\x09\x10" + bytes(96)))]


def wire(colonnade):
    start = message(b"", b"\0\3\0\0user\0visitor\0options\0-c a.b=1\0\0")
    login = message(b"p", b"SCRAM-SHA-256\0\0\0\0\x0cn,,n=,r=abcd") + message(b"p", b"c=biws,r=abcd,p=AAAA")
    parse = message(b"P", b"s\0SELECT n, s, $2::FLOAT8 FROM t WHERE n >= $1\0\0\1\0\0\0\x17")
    bind = message(b"B", b"p\0s\0\0\2\0\1\0\0\0\2\0\0\0\4\0\0\0\1\0\0\0\0031.5\0\1\0\1")
    fetch = message(b"E", b"p\0\0\0\0\1")
    describe, close = (message(kind, b"Ss\0") + message(kind, b"Pp\0") for kind in (b"D", b"C"))
    return [
        b"\0" + message(b"", struct.pack(">I", 80877103)) + start + login,
        b"\0" + message(b"", struct.pack(">III", 80877102, 1, 2)),
        b"\1" + message(b"Q", b"BEGIN; UPDATE t SET s = 'b' RETURNING *; SELECT 1 / 0\0") + message(b"X"),
        b"\1" + parse + bind + describe + fetch * 3 + message(b"H") + close + message(b"S"),
        b"\1" + parse + bind + fetch + message(b"Q", b"DEALLOCATE ALL; DISCARD ALL\0") + fetch + message(b"S"),
        b"\1" + message(b"Q", b"COPY t FROM STDIN\0") + message(b"d", b"3\tc\n") + message(b"c")
        + message(b"Q", b"COPY t TO STDOUT\0"),
        b"\1" + message(b"Q", b"START FEED\0") + message(b"d", b"W\1SELECT n, n, n FROM t\0\0\1\0\4\0\4")
        + message(b"d", b"R\2SELECT $1::TEXT\0\0\1\1a\0") + message(b"d", b"A") + message(b"c"),
    ]


def main(target, folder, colonnade, *command):
    pathlib.Path(folder).mkdir(parents=True, exist_ok=True)
    paths = []
    for number, seed in enumerate(globals()[target](pathlib.Path(colonnade).resolve())):
        paths.append(pathlib.Path(folder, f"seed-{number}"))
        paths[-1].write_bytes(seed)
    return subprocess.run([*command, *paths]).returncode if command else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
