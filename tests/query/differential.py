#!/usr/bin/env python3
"""Runs generated statements on both back ends and on PostgreSQL, and reports where the answers differ."""
import argparse
import collections
import pathlib
import random
import re
import subprocess
import sys

import postgres
import schema
from statements import Case, Statements
from stories import Stories

SKIPPED = 77
BATCH = 500
STORIES = 40  # in each batch
FRESH = "SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public;"
MARK = "-- next --"
CRASH = "it crashed or hung"
Answer = collections.namedtuple("Answer", "rows error")


def in_dialect(sql, side):
    return re.sub("«(.*?)¦(.*?)»", lambda match: match.group(side + 1), sql)


def normalized(row):
    """Either zero may stand for a group, and psql does not quote the empty text."""
    return ",".join({"-0": "0", '""': ""}.get(field, field) for field in row.split(","))


def answers(command, setup, statements):
    """One for each statement that was reached. Errors are in the stream too, so that they keep their place."""
    script = setup + "".join(f"SELECT '{MARK}';\n{sql};\n" for sql in statements) + f"SELECT '{MARK}';\n"
    try:
        output = subprocess.run(command + ["--csv", "-t", "-f", "/dev/stdin"], input=script.encode(), timeout=300,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    except subprocess.TimeoutExpired as expired:
        output = expired.stdout or b""
    before, *parts = output.decode(errors="replace").split(MARK + "\n")
    if before.strip() or not parts:
        sys.exit(f"{command[0]} failed to make the tables:\n{before[:2000]}")
    found = []
    for part in parts[:-1]:
        error = re.search("(?:error|ERROR): +(.*)", part)
        found.append(Answer([normalized(row) for row in part.splitlines()], error and error[1]))
    return found


def difference(case, ours, theirs):
    if theirs.error:
        return None if ours.error and ours.error != CRASH else f"only PostgreSQL fails: {theirs.error}"
    if ours.error:
        return f"only Colonnade fails: {ours.error}"
    if collections.Counter(ours.rows) != collections.Counter(theirs.rows):
        extra, missing = (list((collections.Counter(a.rows) - collections.Counter(b.rows)).elements())
                          for a, b in ((ours, theirs), (theirs, ours)))
        return f"{len(extra)} extra rows {extra[:3]}, {len(missing)} missing {missing[:3]} of {len(theirs.rows)}"
    return "the order differs" if case.is_ordered and ours.rows != theirs.rows else None


def run_batch(back_ends, psql, seed, count, tally):
    """Each batch has its own data, and is repeated by its seed alone."""
    generator = random.Random(seed)
    setup = schema.script(generator)
    statements = Statements(generator)
    cases = [statements.case() for _ in range(count)]
    judged = answers(psql, FRESH + in_dialect(setup, 1) + "ANALYZE;", [in_dialect(case.sql, 1) for case in cases])
    if len(judged) < count:
        sys.exit(f"PostgreSQL stopped in the batch of seed {seed}")
    accepted = [(case, answer) for case, answer in zip(cases, judged) if case.may_fail or not answer.error]
    tally["refused by PostgreSQL"] += count - len(accepted)
    for colonnade in back_ends:
        compare_batch(colonnade, setup, accepted, seed, tally)


def compare_batch(colonnade, setup, waiting, seed, tally):
    while waiting:
        found = answers(colonnade, in_dialect(setup, 0), [in_dialect(case.sql, 0) for case, _ in waiting])
        found.append(Answer([], CRASH))
        for ours, (case, theirs) in zip(found, waiting):
            problem = difference(case, ours, theirs)
            outcome = "an error" if theirs.error else "rows" if theirs.rows else "no rows"
            tally["different" if problem else f"agreed on {outcome}"] += 1
            if problem:
                print(f"seed {seed}, {colonnade[1]}: {problem}\n{in_dialect(case.sql, 0)};\n", flush=True)
        waiting = waiting[len(found):]


def run_stories(back_ends, psql, seed, tally):
    """A story ends at its first difference, since its tables may differ from there on."""
    teller = Stories(random.Random(seed))
    stories = [teller.story() for _ in range(STORIES)]
    cases = [case for story in stories for case in story]
    judged = answers(psql, FRESH, [in_dialect(case.sql, 1) for case in cases])
    for colonnade in back_ends:
        compare_stories(colonnade, stories, judged, seed, tally)


def compare_stories(colonnade, stories, judged, seed, tally):
    cases = [case for story in stories for case in story]
    found = answers(colonnade, "", [in_dialect(case.sql, 0) for case in cases])
    if len(found) < len(cases) or len(judged) < len(cases):
        sys.exit(f"{'Colonnade' if len(found) < len(cases) else 'PostgreSQL'} stopped in the stories of seed {seed}")
    pairs = zip(found, judged)
    for story in stories:
        for number, (case, (ours, theirs)) in enumerate(list(zip(story, pairs))):
            problem = case.is_compared and difference(case, ours, theirs)
            if problem or (number == 0 and theirs.error):
                told = "".join(f"{in_dialect(case.sql, 0)};\n" for case in story[:number + 1])
                print(f"seed {seed}, {colonnade[1]}: {problem or theirs.error}\n{told}", flush=True)
                tally["different"] += 1
                break
        else:
            tally["agreed on a story"] += 1


def run_cases(back_ends, psql, path, tally):
    """A file of statements, one to a line, which print the same in the same order, or fail on both."""
    cases = [Case(line, is_ordered=True) for line in path.read_text().splitlines() if line and line[0] != "-"]
    judged = answers(psql, FRESH, [in_dialect(case.sql, 1) for case in cases])
    for colonnade in back_ends:
        compare_batch(colonnade, "", list(zip(cases, judged)), path.name, tally)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("colonnade", help="the program to test")
    parser.add_argument("--count", type=int, default=BATCH, help="how many statements")
    parser.add_argument("--seed", type=int, default=1, help=f"of the first {BATCH} statements; it then counts up")
    parser.add_argument("--tables", action="store_true", help="only print the SQL that makes the seed's tables")
    options = parser.parse_args()
    if options.tables:
        print(in_dialect(schema.script(random.Random(options.seed)), 0))
        return 0
    programs = postgres.find_programs()
    if not programs:
        print("PostgreSQL is not installed")
        return SKIPPED
    tally = collections.Counter()
    back_ends = [["env", f"COLONNADE_COMPILE={way}", options.colonnade, "sql", "--bare"] for way in ("off", "at-once")]
    with postgres.running(programs) as psql:
        for path in sorted(pathlib.Path(__file__).parent.glob("cases/*.sql")):
            run_cases(back_ends, psql, path, tally)
        for number, start in enumerate(range(0, options.count, BATCH)):
            count = min(BATCH, options.count - start)
            run_batch(back_ends, psql, options.seed + number, count, tally)
            run_stories(back_ends, psql, options.seed + number, tally)
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(tally.items())))
    return 1 if tally["different"] or tally["refused by PostgreSQL"] > options.count / 10 else 0


if __name__ == "__main__":
    sys.exit(main())
