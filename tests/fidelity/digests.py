"""Keeps the traces that Chocolate Doom gave, and finds where another trace first differs from one."""
import json
import lzma
from itertools import accumulate, groupby

from crowds import ALL_SCENES
from engines import BANDS, HERE, colonnade


class StaleDigests(Exception):
    pass


def path_of(order, name):
    return HERE / order / f"{name}.json.xz"


def save(order, name, scene, trace):
    """The world's fields are kept as changes from tic to tic, which pack much smaller."""
    columns = {field: values if field in BANDS else [b - a for a, b in zip([0, *values], values)]
               for field, values in trace.items()}
    path_of(order, name).parent.mkdir(exist_ok=True)
    path_of(order, name).write_bytes(lzma.compress(json.dumps({"scene": scene.fingerprint(), **columns}).encode()))


def load(order, name, scene):
    kept = json.loads(lzma.decompress(path_of(order, name).read_bytes()))
    if kept.pop("scene") != scene.fingerprint():
        raise StaleDigests(f"{name} is not the scene that was recorded: its script, Freedoom or zdbsp has changed")
    return {field: values if field in BANDS else list(accumulate(values)) for field, values in kept.items()}


def differences(got, wanted):
    """Each (tic, field) in which two traces differ, the earliest first. The first tic is 1."""
    return sorted(((tic, field) for field, values in wanted.items() if got.get(field) != values
                   for tic in range(1, max(len(values), len(got.get(field, []))) + 1)
                   if got.get(field, [])[tic - 1:tic] != values[tic - 1:tic]), key=lambda found: found[0])


def known_differences(order, name):
    """Each (tic, field) that is not compared. A line of the file has a scene, a field, and runs of tics.

    Comments and empty lines name no scene, and so are passed over.
    """
    rows = [line.split() for line in (HERE / order / "known_differences.txt").read_text().splitlines()]
    runs = [(row[1], run.split("-")) for row in rows if row[:1] == [name] for run in row[2:]]
    return {(tic, field) for field, ends in runs for tic in range(int(ends[0]), int(ends[-1]) + 1)}


def as_runs(tics):
    """[1, 2, 3, 7] gives "1-3" and "7"."""
    for _, pairs in groupby(enumerate(tics), lambda pair: pair[1] - pair[0]):
        run = [tic for _, tic in pairs]
        yield f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])


def check(program, order, name):
    """Plays a scene in Colonnade. Returns None if it is as in Chocolate Doom, or else what differs first."""
    scene = ALL_SCENES[name]()
    wanted, got, known = load(order, name, scene), colonnade(program, scene, order), known_differences(order, name)
    found = [difference for difference in differences(got, wanted) if difference not in known]
    if not found:
        return None
    tic = found[0][0]

    def describe(field):
        if min(len(got.get(field, [])), len(wanted[field])) < tic:
            return f"{field} is missing in one engine"
        if field in BANDS:
            return f"{field} has other pixels"
        return f"{field} is {got[field][tic - 1]}, not {wanted[field][tic - 1]}"

    return f"{name}: after tic {tic}, " + "; ".join(describe(field) for at, field in found if at == tic)
