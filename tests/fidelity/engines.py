"""Plays a scene in Colonnade or in Chocolate Doom, and returns its trace: for each field, a value for each tic."""
import os
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Order:
    """What makes the two engines draw the same dice under one of Colonnade's schedulers."""

    colonnade_flags: list
    probe_environment: dict
    compares_frames: bool = True


ORDERS = {
    "waves": Order(["--order", "waves", "--mod", HERE / "loaded_dice.sql"], {"PROBE_LOADED_DICE": "1"}),
    "doom": Order(["--order", "doom"], {}, compares_frames=False),
}

PLAYER_FIELDS = "x y z angle momx momy viewz health armor weapon bullets shells cells rockets kills items secrets"
# Each sector has its own weight, so that a change to the wrong one shows.
SECTOR_SUMS = {"floors": "floor_height", "ceilings": "ceiling_height", "lights": "light_level"}
THING_SUMS = {"things": "1", **{f"things_{name}": name for name in "type x y z angle health state".split()}}
FIELDS = [*PLAYER_FIELDS.split(), *SECTOR_SUMS, *THING_SUMS]
WORLD = f"""
    SELECT {", ".join(FIELDS)}
    FROM player_state,
         (SELECT {", ".join(f"sum((id + 1)::BIGINT * {of}) AS {name}" for name, of in SECTOR_SUMS.items())}
          FROM sectors) AS s,
         (SELECT {", ".join(f"sum({of}) AS {name}" for name, of in THING_SUMS.items())} FROM thing_state) AS t
    WHERE player = 0"""

PIXEL = 3
ROW = 320 * PIXEL
FRAME = 200 * ROW
VIEW_ROWS, BAND_ROWS = 168, 42
VIEW_BANDS = {f"view_rows_{top}_to_{top + BAND_ROWS - 1}": [slice(top * ROW, (top + BAND_ROWS) * ROW)]
              for top in range(0, VIEW_ROWS, BAND_ROWS)}
# Without the face, in columns 143 to 177, which glances about by dice of its own.
STATUS_BAR = [slice(y * ROW + left * PIXEL, y * ROW + right * PIXEL)
              for y in range(VIEW_ROWS, 200) for left, right in [(0, 143), (178, 320)]]
BANDS = {**VIEW_BANDS, "status_bar": STATUS_BAR}
WIPE_TICS = 2  # Chocolate Doom's first frames hold its screen wipe


class EngineFailed(Exception):
    pass


def digest_band(frame, parts):
    digest = 0
    for part in parts:
        digest = zlib.crc32(frame[part], digest)
    return digest & 0xFFFF


def run(command, environment, home):
    """Runs a program with its output in the file `output`, and returns its frames' digests, status and errors.

    It may write frames to `frames`, which is a link to a pipe because they can come to 100 MB.
    """
    reader, writer = os.pipe()
    Path(home, "frames").symlink_to(f"/dev/fd/{writer}")
    private = {"HOME": home, "XDG_DATA_HOME": home, "XDG_CONFIG_HOME": home}
    with open(f"{home}/output", "w") as output, open(f"{home}/errors", "w") as errors, open(reader, "rb") as frames:
        program = subprocess.Popen(command, cwd=home, env=os.environ | private | environment, pass_fds=[writer],
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        os.close(writer)
        frame, digests = memoryview(bytearray(FRAME)), []
        while frames.readinto(frame) == FRAME:
            digests.append([digest_band(frame, parts) if len(digests) >= WIPE_TICS else 0 for parts in BANDS.values()])
    return digests, program.wait(), Path(home, "errors").read_text(errors="replace").strip()


def columns(rows, digests):
    world = [map(int, row.split(",")) for row in rows.read_text().split()]
    return dict(zip(FIELDS, map(list, zip(*world)))) | dict(zip(BANDS, map(list, zip(*digests))))


def colonnade(program, scene, order):
    is_drawn = scene.is_drawn and ORDERS[order].compares_frames
    with tempfile.TemporaryDirectory() as home:
        command = [program, "replay", "scene.lmp", *scene.write(home), *ORDERS[order].colonnade_flags,
                   "--query", WORLD, *["--frames", "frames"] * is_drawn]
        digests, status, errors = run(command, {}, home)
        if status:
            raise EngineFailed(f"colonnade exited with {status}: {errors}")
        return columns(Path(home, "output"), digests)


def build_probe(folder):
    probe = Path(folder, "probe.so")
    subprocess.run(["cc", "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", HERE / "probe.c", "-o", probe], check=True)
    return probe


def chocolate_doom(probe, scene, order):
    is_drawn = scene.is_drawn and ORDERS[order].compares_frames
    with tempfile.TemporaryDirectory() as home:
        Path(home, "doom.cfg").write_text("screenblocks 10\nshow_messages 1\n")
        Path(home, "extra.cfg").write_text("show_diskicon 0\nshow_endoom 0\nstartup_delay 0\n")
        command = ["/usr/games/chocolate-doom", *scene.write(home), "-timedemo", "scene.lmp", "-nosound", "-nogui",
                   "-window", "-config", "doom.cfg", "-extraconfig", "extra.cfg", *["-nodraw"] * (not is_drawn)]
        environment = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "LD_PRELOAD": str(probe),
                       "PROBE_WORLD": "world", **ORDERS[order].probe_environment}
        digests, status, errors = run(command, environment | ({"PROBE_FRAMES": "frames"} if is_drawn else {}),
                                      home)
        if "gametics" not in errors:  # -timedemo ends with its timing, as an error
            raise EngineFailed(f"chocolate-doom exited with {status}: {errors}")
        return columns(Path(home, "world"), digests)
