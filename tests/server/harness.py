"""A real server on loopback, for the tests beside this file. Each takes the program as its argument."""
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest

import psycopg

COLONNADE = os.path.abspath(sys.argv.pop(1))
PLAYERS = ["ann", "bob", "cy"]
INIT = "ALTER ROLE owner PASSWORD 'owner!'; CREATE USER sam PASSWORD 'sam!' IN ROLE spectator;" + "".join(
    f"CREATE USER {name} PASSWORD '{name}!' IN ROLE player;" for name in PLAYERS)


class Server:
    def __init__(self, folder, *flags, init=INIT):
        with open(f"{folder}/init.sql", "w") as file:
            file.write(init)
        self.log_path = f"{folder}/log"
        files = [] if {"--game", "--bare"} & set(flags) else ["-iwad", "freedoom2.wad"]
        with open(self.log_path, "w") as log:
            self.process = subprocess.Popen([COLONNADE, "serve", *files, "--port", "0", "--init", "init.sql", *flags],
                                            cwd=folder, stderr=log)
        self.connections = []
        found = eventually(lambda: re.search(r"listening on 127.0.0.1 port (\d+)", self.log())
                           or self.process.poll() is not None)
        self.port = None if found is True else int(found[1])

    def log(self):
        with open(self.log_path) as log:
            return log.read()

    def url(self, user, password=None):
        assert self.port, self.log()
        return f"postgresql://{user}:{password or user + '!'}@127.0.0.1:{self.port}/doom"

    def connect(self, user, autocommit=True, **options):
        self.connections.append(psycopg.connect(self.url(user), autocommit=autocommit, **options))
        return self.connections[-1]

    def psql(self, user, *flags, script=None):
        return subprocess.run(["psql", "-X", "-At", self.url(user), *flags], input=script, text=True,
                              capture_output=True, timeout=60)

    def hang_up(self):
        while self.connections:
            self.connections.pop().close()

    def stop(self):
        """With its clients still connected."""
        if self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait(60) == 0, self.log()
        self.hang_up()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def one(connection, sql, parameters=None):
    row = connection.execute(sql, parameters).fetchone()
    return row[0] if row and len(row) == 1 else row


def state_of(connection, sql):
    """The SQLSTATE that a statement fails with, or None."""
    try:
        connection.execute(sql)
    except psycopg.Error as error:
        return error.sqlstate or str(error)
    return None


class SharedServer(unittest.TestCase):
    """One server for all tests of a class."""

    @classmethod
    def setUpClass(cls):
        cls.folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.server = Server(cls.folder, "-nomonsters")
        cls.addClassCleanup(cls.server.stop)

    def setUp(self):
        self.addCleanup(self.server.hang_up)
        self.owner = self.server.connect("owner")
