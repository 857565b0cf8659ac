#!/usr/bin/env python3
"""A player that runs, shoots and turns away from walls: bot.py postgresql://USER:PASSWORD@HOST:PORT/doom [TICS]."""
import itertools
import math
import random
import sys

import psycopg
from psycopg.rows import TupleRow

FULL_SPEED = 50
UNIT = 65536


def play(connection: psycopg.Connection[TupleRow], tic_count: float) -> None:
    while connection.execute("SELECT api.join()").fetchone() == (None,):
        pass  # in the queue; each call takes a tic

    last_place = (0, 0)
    turn = tics_of_turn = 0
    for tic in itertools.takewhile(lambda tic: tic < tic_count, itertools.count()):
        me = connection.execute("SELECT x, y, health FROM api.me").fetchone()
        x, y, health = me or (0, 0, 0)

        is_stuck = math.dist((x, y), last_place) < 2 * UNIT
        if is_stuck and tics_of_turn == 0:
            turn, tics_of_turn = random.choice([-6, 6]), random.randint(4, 16)
        tics_of_turn = max(tics_of_turn - 1, 0)
        last_place = (x, y)

        # Use opens doors and brings the dead back, but must be let go in between.
        connection.execute(
            "SELECT api.input(%s, 0, %s, %s, %s, NULL)",
            [FULL_SPEED, turn if tics_of_turn else 0, tic % 35 < 5, (is_stuck or health == 0) and tic % 2 == 0],
        )
        connection.execute("CALL api.next_tic()")

    print(*connection.execute("SELECT name, frags, kills FROM api.scoreboard ORDER BY frags DESC"), sep="\n")
    connection.execute("SELECT api.leave()")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with psycopg.connect(sys.argv[1], autocommit=True) as server:
        play(server, int(sys.argv[2]) if len(sys.argv) == 3 else math.inf)
