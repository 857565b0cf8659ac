#!/usr/bin/env python3
"""Holds Colonnade to what Chocolate Doom did in the same scenes. docs/fidelity.md explains."""
import argparse
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import digests
import engines
from crowds import ALL_SCENES, NAMES
from scenes import missing_need

SKIPPED = 77


def check(args, names):
    """Colonnade must play each scene as it was recorded."""
    faults = [fault for name in names if (fault := digests.check(args.program, args.order, name))]
    print(*faults, f"{len(names) - len(faults)} of {len(names)} scenes play as in Chocolate Doom", sep="\n")
    return bool(faults)


def record(args, names):
    """Takes the digests from Chocolate Doom again."""
    with tempfile.TemporaryDirectory() as folder:
        probe = engines.build_probe(folder)
        for name in names:
            scene = ALL_SCENES[name]()
            digests.save(args.order, name, scene, engines.chocolate_doom(probe, scene, args.order))


def survey(args, names):
    """Lists every difference, known or not, in the form of known_differences.txt, and counts what is compared."""
    counts = Counter()
    for name in names:
        scene = ALL_SCENES[name]()
        wanted, by_field = digests.load(args.order, name, scene), defaultdict(list)
        for tic, field in digests.differences(engines.colonnade(args.program, scene, args.order), wanted):
            by_field[field].append(tic)
        for field, its_tics in by_field.items():
            print(name, field, *digests.as_runs(its_tics))
        frames = (len(scene.commands) - engines.WIPE_TICS) * scene.is_drawn * engines.ORDERS[args.order].compares_frames
        counts.update({
            "scenes": 1, "tics": len(wanted["x"]), "frames": frames, "bands": frames * len(engines.BANDS),
            "tics whose world differs": len({tic for field in engines.FIELDS for tic in by_field[field]}),
            "frames whose view differs": len({tic for band in engines.VIEW_BANDS for tic in by_field[band]}),
            "frames whose status bar differs": len(by_field["status_bar"]),
            "bands that differ": sum(len(by_field[band]) for band in engines.BANDS)})
    for what, count in counts.items():
        print(f"{what}: {count}", file=sys.stderr)


def write(args, names):
    """Leaves each scene's WAD and demo in a folder of its name, to be watched in any engine."""
    for name in names:
        Path(name).mkdir(exist_ok=True)
        print(f"in {name}:", *ALL_SCENES[name]().write(name), "-playdemo scene.lmp")


def main():
    actions = {action.__name__: action for action in (check, record, survey, write)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
                                     epilog="\n".join(f"{name}: {action.__doc__}" for name, action in actions.items()))
    parser.add_argument("action", choices=actions)
    parser.add_argument("prefixes", nargs="*", default=[""], help="only the scenes whose names start so")
    parser.add_argument("--program", type=lambda path: Path(path).resolve(), default="build/colonnade")
    parser.add_argument("--order", choices=engines.ORDERS, default="waves")
    parser.add_argument("--parts", type=int, default=1, help="deals the scenes out to this many runs")
    parser.add_argument("--part", type=int, default=0, help="which of those runs this is, from 0")
    args = parser.parse_intermixed_args()
    names = [name for name in NAMES[args.order] if name.startswith(tuple(args.prefixes))][args.part::args.parts]
    if not names:
        parser.error("no scene has such a name")
    if need := missing_need():
        print(f"skipped: {need}", file=sys.stderr)
        return SKIPPED
    try:
        return actions[args.action](args, names)
    except (engines.EngineFailed, digests.StaleDigests) as error:
        return str(error)


if __name__ == "__main__":
    sys.exit(main())
