#!/usr/bin/env python3
"""Doom as an environment with Gym's reset and step, and a random agent that counts its steps a second.

usage: gym.py postgresql://USER:PASSWORD@HOST:PORT/doom [STEPS [WIDTH HEIGHT]], beside `colonnade serve --lockstep`
"""
import random
import sys
import time

import psycopg

# forward, strafe, turn, fire, use
ACTIONS = [(50, 0, 0, False, False), (0, 0, 6, False, False), (0, 0, -6, False, False), (0, 0, 0, True, True)]
OBSERVE = "SELECT p.rgb, me.kills, me.health <= 0 OR s.is_over FROM api.picture AS p, api.me, api.status AS s"


class Doom:
    """An observation is `height` rows of `width` pixels, each three bytes. The reward is for kills."""

    def __init__(self, url: str, width: int = 64, height: int = 40) -> None:
        self.server = psycopg.connect(url, autocommit=True, prepare_threshold=0)
        self.server.execute(f"SET render.width = {width:d}")
        self.server.execute(f"SET render.height = {height:d}")
        self.server.execute("SELECT api.join()")
        self.kills = 0

    def observe(self) -> tuple[bytes, int, bool]:
        picture, kills, is_over = self.server.execute(OBSERVE, binary=True).fetchall()[0]
        reward, self.kills = kills - self.kills, kills
        return picture, reward, is_over

    def reset(self, seed: int = 0) -> bytes:
        self.server.execute("SELECT api.reset(%s)", [seed])
        return self.observe()[0]

    def step(self, action: int) -> tuple[bytes, int, bool]:
        self.server.execute("SELECT api.input(%s, %s, %s, %s, %s, NULL)", ACTIONS[action])
        self.server.execute("CALL api.next_tic()")
        return self.observe()

    def close(self) -> None:
        self.server.execute("SELECT api.leave()")
        self.server.close()


def main(url: str, steps: int = 1000, width: int = 64, height: int = 40) -> None:
    doom = Doom(url, width, height)
    agent = random.Random(1)
    doom.reset()
    total, began = 0, time.monotonic()
    for step in range(steps):
        _, reward, is_over = doom.step(agent.randrange(len(ACTIONS)))
        total += reward
        if is_over:
            doom.reset(step)
    print(f"reward: {total}; steps a second: {steps / (time.monotonic() - began):.0f}")
    doom.close()


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3, 5):
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:]))
