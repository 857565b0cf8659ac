"""A real server with --http on loopback, for the tests beside this file. Each takes the program as its argument."""
import os
import re
import select
import socket
import subprocess
import sys
import tempfile
import threading
import time

import psycopg

COLONNADE = os.path.abspath(sys.argv.pop(1))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Site:
    """`case` is a test, or its class for a site that all its tests share."""

    def __init__(self, case, *flags, init="", files={}):
        self.clean_up = case.addClassCleanup if isinstance(case, type) else case.addCleanup
        folder = tempfile.TemporaryDirectory()
        self.clean_up(folder.cleanup)
        self.folder = folder.name
        for name, text in (files | {"init.sql": "ALTER ROLE owner PASSWORD 'owner!';" + init}).items():
            with open(f"{self.folder}/{name}", "w") as file:
                file.write(text)
        self.flags = flags if "--game" in flags or "--bare" in flags else ("-iwad", "freedoom2.wad", *flags)
        self.clean_up(self.stop)
        self.start()

    def start(self):
        with open(f"{self.folder}/log", "w") as log:
            self.process = subprocess.Popen([COLONNADE, "serve", "--port", "0", "--http", "0", "--init", "init.sql",
                                             *self.flags], cwd=self.folder, stderr=log)
        self.owner = None
        eventually(lambda: re.search(r"listening on .*\n", self.log()) or self.process.poll() is not None)
        self.links = dict(re.findall(r"^(play|watch|owner): (\S+)$", self.log(), re.M))
        assert len(self.links) == 3, self.log()
        self.port = int(re.search(r":(\d+)/", self.links["play"])[1])
        self.wire_port = int(re.search(r"listening on \S+ port (\d+)", self.log())[1])
        self.owner = psycopg.connect(host="127.0.0.1", port=self.wire_port, user="owner", password="owner!",
                                     autocommit=True)

    def stop(self):
        if self.owner:
            self.owner.close()
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log()

    def log(self):
        with open(f"{self.folder}/log") as log:
            return log.read()

    def secret(self, link):
        return self.links[link].split("#")[1]

    def one(self, sql, *parameters):
        row = self.owner.execute(sql, parameters or None).fetchone()
        return row[0] if row and len(row) == 1 else row


class Cable:
    """A proxy to a site, which can be cut."""

    def __init__(self, case, site):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port, self.target = self.listener.getsockname()[1], site.port
        self.is_cut = self.is_over = False
        thread = threading.Thread(target=self.carry)
        thread.start()
        case.addCleanup(thread.join)
        case.addCleanup(setattr, self, "is_over", True)

    def link(self, link):
        return link.replace(f":{self.target}/", f":{self.port}/")

    def carry(self):
        partners = {}

        def hang_up(end):
            for one in (end, partners[end]):
                del partners[one]
                one.close()

        while not self.is_over:
            for end in select.select([self.listener, *partners], [], [], 0.02)[0]:
                try:
                    if end is self.listener:
                        near, far = end.accept()[0], socket.create_connection(("127.0.0.1", self.target))
                        partners.update({near: far, far: near})
                    elif end in partners:
                        data = end.recv(1 << 16)
                        partners[end].sendall(data) if data and not self.is_cut else hang_up(end)
                except OSError:
                    if end in partners:
                        hang_up(end)
        while partners:
            hang_up(next(iter(partners)))
        self.listener.close()
