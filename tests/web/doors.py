"""What the site lets in and what it refuses, and feeds, over plain sockets."""
import contextlib
import http.client
import os
import socket
import ssl
import struct
import subprocess
import tempfile
import unittest
import zlib

import psycopg

from site_harness import COLONNADE, Site, eventually

KEY = "0" * 32
UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Key": "A" * 22 + "==",
           "Sec-WebSocket-Version": "13"}


def messages_of(data):
    while data:
        end = 1 + int.from_bytes(data[1:5], "big")
        yield chr(data[0]), data[5:end]
        data = data[end:]


def fields_of(error):
    return {chr(field[0]): field[1:].decode() for field in error.split(b"\0") if field}


class Visitor:
    """PostgreSQL's protocol in a WebSocket. `refusal` is the SQLSTATE of a login that failed."""

    def __init__(self, case, site, role, password, tls=None):
        self.socket = socket.create_connection(("127.0.0.1", site.port), timeout=60)
        self.socket = tls.wrap_socket(self.socket, server_hostname="game.test") if tls else self.socket
        self.file, self.unread = self.socket.makefile("rb"), b""
        case.addCleanup(self.close)
        headers = UPGRADE | {"Host": "game.test" if tls else "localhost"}
        lines = ["GET /wire HTTP/1.1", *map(": ".join, headers.items()), "", ""]
        self.socket.sendall("\r\n".join(lines).encode())
        assert b" 101 " in self.file.readline()
        while self.file.readline().strip():
            continue
        self.send("", struct.pack("!i", 3 << 16) + b"user\0" + role.encode() + b"\0\0")
        self.send("p", password.encode("utf-8", "surrogateescape") + b"\0")
        self.refusal = self.outcome()

    def close(self):
        self.file.close()
        self.socket.close()

    def send(self, kind, body):
        data = kind.encode() + struct.pack("!i", len(body) + 4) + body
        size = struct.pack("!BQ", 255, len(data)) if len(data) > 65535 else struct.pack("!BH", 254, len(data))
        self.socket.sendall(b"\x82" + size + bytes(4) + data)

    def receive(self):
        while len(self.unread) < max(5, 1 + int.from_bytes(self.unread[1:5], "big")):
            head = self.file.read(2)
            if not head or head[0] & 15 == 8:
                return None, b""
            size = head[1] if head[1] < 126 else int.from_bytes(self.file.read(2 if head[1] == 126 else 8), "big")
            self.unread += self.file.read(size)
        kind, body = next(messages_of(self.unread))
        self.unread = self.unread[5 + len(body):]
        return kind, body

    def outcome(self):
        state = None
        while (message := self.receive())[0] not in ("Z", None):
            state = fields_of(message[1])["C"] if message[0] == "E" else state
        return state

    def run(self, sql):
        self.send("Q", sql.encode() + b"\0")
        return self.outcome()

    def start_feed(self):
        self.send("Q", b"START FEED\0")
        assert self.receive()[0] == "W"

    def watch(self, slot, sql, width=0, height=0):
        self.send("d", b"W" + bytes([slot]) + sql.encode() + b"\0" + struct.pack("!3H", 1, width, height))

    def round(self, confirms=True):
        """The messages of each slot that had any."""
        slots = {}
        while (parcel := self.receive()[1]) != b"\0":
            slots.setdefault(parcel[0], {}).update(messages_of(parcel[1:]))
        if confirms:
            self.send("d", b"A")
        return {slot: messages for slot, messages in slots.items() if messages}


class Doors(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.site = Site(cls, "-nomonsters", "-deathmatch", "--http-host", "Game.Example",
                        init="CREATE USER ann PASSWORD 'hers'; CREATE ROLE banned PASSWORD '" + KEY + "'")

    def guest(self, name, key=KEY):
        return Visitor(self, self.site, "play_link", f"{self.site.secret('play')} {key} {name}")

    def watcher(self):
        return Visitor(self, self.site, "watch_link", self.site.secret("watch"))

    def get(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.site.port, timeout=60)
        self.addCleanup(connection.close)
        connection.request(method, path, headers=headers)
        return connection.getresponse()

    def test_hosts_and_origins(self):
        self.assertRegex(self.site.links["play"], r"^http://Game.Example:\d+/play#[0-9a-f]{32}$")
        for extra, path, welcome in (({}, "/play", 200), (UPGRADE, "/wire", 101)):
            for host, origin, is_welcome in [
                    ("localhost:1", None, True), ("[::1]:80", "http://[::1]:80", True),
                    ("game.example", "https://game.example", True), ("other.example", None, False),
                    ("other.example", "http://other.example", False), ("localhost.other.example", None, False),
                    ("127.0.0.1.other.example", None, False), ("", None, False), ("localhost", "null", False),
                    ("localhost:1", "http://localhost:2", False), ("localhost", "http://other.example", False),
                    ("localhost", "http://" + "a" * 400, False)]:
                status = self.get(path, Host=host, **extra, **({"Origin": origin} if origin else {})).status
                self.assertEqual(status, welcome if is_welcome else 403, (path, host, origin))

    def test_files(self):
        page = self.get("/owner")
        self.assertIn("default-src 'none'", page.headers["content-security-policy"])
        self.assertNotIn("unsafe", page.headers["content-security-policy"])
        self.assertEqual(page.headers["referrer-policy"], "no-referrer")
        self.assertNotIn(b"//", page.read())
        self.assertGreater(len(self.get("/codemirror.js").read()), 100000)
        self.assertEqual([self.get(path).status for path in ("/init.sql", "/../init.sql", "/pages/main.js")], [404] * 3)
        self.assertEqual([self.get("/", method).status for method in ("HEAD", "DELETE")], [200, 405])

    def test_it_listens_on_loopback_only(self):
        with open("/proc/net/tcp") as table:
            listeners = [row[1] for row in map(str.split, table) if row[3] == "0A"]
        self.assertEqual([one for one in listeners if one.endswith(f":{self.site.port:04X}")],
                         [f"0100007F:{self.site.port:04X}"])

    def test_only_links_come_in_and_only_here(self):
        site = self.site
        for role, password in (("owner", "owner!"), ("ann", "hers"), ("banned", KEY), ("owner_link", ""),
                               ("owner_link", site.secret("watch")), ("nobody", site.secret("owner"))):
            self.assertEqual(Visitor(self, site, role, password).refusal, "28P01", role)
        self.assertIsNone(self.guest("cy").refusal)
        for role, password in (("owner_link", site.secret("owner")), ("cy", KEY)):
            with self.assertRaisesRegex(psycopg.OperationalError, "authentication failed"):
                psycopg.connect(host="127.0.0.1", port=site.wire_port, user=role, password=password)
        for link in site.links:
            self.assertEqual(site.log().count(site.secret(link)), 1)

    def test_names(self):
        for name in ("Zoë 🙂", 'a" SUPERUSER --', "'; --"):
            self.assertEqual([self.guest(name).refusal, self.guest(name).refusal, self.guest(name, "1" * 32).refusal],
                             [None, None, "42710"], name)
            self.assertEqual(self.site.one("SELECT is_superuser, member_of FROM catalog.roles WHERE name = %s", name),
                             (False, "play_link"))
        for name in ("owner", "ann", "banned", "player", "play_link"):
            self.assertEqual(self.guest(name).refusal, "42710", name)
        for name in ("", " a", "Player 1 ", "a" * 21, "a\nb", "a\x1b[2J", "a\x9b", "\udcff", "🙂" * 20):
            self.assertEqual(self.guest(name).refusal, "22023", name)
        self.assertEqual([self.guest("dee", key).refusal for key in ("0", "' SUPERUSER --".replace(" ", "\t") + KEY)],
                         ["08P01"] * 2)

    def test_a_visitor_has_the_rights_and_limits_of_the_role(self):
        player, watcher = self.guest("eve"), self.watcher()
        for sql in ("SELECT * FROM player_state", "SELECT * FROM frame", "SELECT * FROM explorer.things",
                    "SELECT * FROM catalog.components", "SET ROLE watch_link"):
            self.assertEqual(player.run(sql), "42501", sql)
        for sql in ("CALL match.pause()", "SET statement_timeout = 0", "ALTER ROLE play_link PASSWORD 'mine'",
                    "ALTER ROLE watch_link PASSWORD 'mine'", "SET ROLE play_link; ALTER ROLE play_link PASSWORD 'mine'",
                    "SELECT * FROM catalog.roles", "SAVE TO 'file'"):
            self.assertEqual((player.run(sql), watcher.run(sql)), ("42501", "42501"), sql)
        self.assertEqual(watcher.run("SELECT api.say('hello')"), "42501")
        self.assertEqual(player.run("SELECT '" + "x" * 262144 + "'"), "54000")
        self.assertEqual([self.guest("fay").refusal for _ in range(7)], [None] * 6 + ["53300"])

    def test_chat_is_cut_to_size_and_frags_are_told(self):
        gus, hal = self.guest("gus"), self.guest("hal")
        self.assertEqual([one.run("SELECT api.join()") for one in (gus, hal)], [None, None])
        for _ in range(5):
            self.assertIsNone(gus.run("SELECT api.say(E'a\\n\\x1b' || repeat('b', 999)); CALL api.next_tic()"))
        self.assertEqual(self.site.one("SELECT count(*), max(line) FROM api.news WHERE speaker = 'gus'"),
                         (3, "a" + "b" * 117))
        self.site.owner.execute("INSERT INTO hits (victim, attacker, amount) SELECT a.entity, b.entity, 500 "
                                "FROM players AS a, players AS b WHERE a.player = 0 AND b.player = 1")
        eventually(lambda: self.site.one("SELECT line FROM api.news WHERE speaker IS NULL") == "hal fragged gus")

    def test_inputs_that_arrive_together_all_count_and_then_lapse(self):
        ida = self.guest("ida")
        # Some starts of a deathmatch lie on a weapon.
        self.site.owner.execute("DELETE FROM entities WHERE entity IN (SELECT entity FROM body WHERE is_pickup)")
        ida.run("SELECT api.join(); CALL api.next_tic()")
        mine = "SELECT {} FROM player_state JOIN commands AS c USING (player) JOIN match.members USING (player) " \
               "WHERE role = 'ida'"
        angle = self.site.one(mine.format("angle"))
        self.assertIsNone(ida.run("SELECT api.hold('', 'next_weapon', NULL, NULL, 3); SELECT api.hold('');"
                                  "SELECT api.hold('', '', NULL, NULL, 4)"))
        turned = (angle - (7 * 8 << 16)) % 2 ** 32
        eventually(lambda: self.site.one(mine.format("player_state.weapon, angle")) == (0, turned))
        ida.run("SELECT api.hold('', 'back'); CALL api.next_tic()")
        eventually(lambda: self.site.one(mine.format("forward")) < 0)
        self.site.owner.execute("UPDATE match.devices SET silent_tics = 100")
        eventually(lambda: self.site.one(mine.format("forward")) == 0)
        ida.run("SELECT api.leave()")

    def test_a_feed_sends_what_has_changed(self):
        feed = self.watcher()
        self.site.owner.execute("CREATE TABLE dots AS SELECT 1 AS x, 1 AS y, 0xABCDEF AS rgb;"
                                "GRANT SELECT ON dots TO PUBLIC")
        feed.start_feed()
        for slot, sql, *size in ((1, "SELECT level_time()"), (2, "TABLE dots"), (3, "SELECT oops"), (4, "BEGIN"),
                                 (5, "TABLE dots", 5000, 1), (6, "DELETE FROM dots"), (7, "TABLE dots", 20, 2)):
            feed.watch(slot, sql, *size)
        seen = {}
        while 7 not in seen:
            seen |= feed.round()
        self.assertEqual({slot: fields_of(seen[slot]["E"])["C"] for slot in (3, 4, 5)},
                         {3: "42703", 4: "0A000", 5: "54000"})
        self.assertIn("E", seen[6])
        self.assertEqual(seen[7]["P"][:6], struct.pack("!3H", 20, 2, 2))
        plain = zlib.decompress(seen[7]["P"][6:])
        self.assertEqual((min(plain[:3]) > 8, plain[3:]), (True, bytes(21) + b"\1" + bytes(29) + b"\xab\xcd\xef"))
        self.assertEqual({slot for _ in range(5) for slot in feed.round()}, {1})
        self.site.owner.execute("UPDATE dots SET x = 19")
        eventually(lambda: {2, 7} <= set(feed.round()))
        for x in [1, 19] * 20:  # Sooner or later the client has both pictures, and gets no more pixels.
            self.site.owner.execute(f"UPDATE dots SET x = {x}")
            if len(zlib.decompress(eventually(lambda: feed.round().get(7))["P"][6:])) == 3:
                break
        else:
            self.fail("no version was used again")
        feed.send("c", b"")
        self.assertEqual((feed.outcome(), feed.run("SELECT 1")), (None, None))
        feed.start_feed()
        feed.send("d", b"W\xff\0")
        self.assertEqual(feed.outcome(), "08P01")

    def test_a_slow_visitor_misses_tics_and_harms_nobody(self):
        slow, deaf, quick = self.watcher(), self.watcher(), self.watcher()
        deaf.send("Q", b"SELECT repeat('x', 1000) FROM generate_series(1, 30000)\0")
        for feed in (slow, quick):
            feed.start_feed()
            feed.watch(1, "SELECT level_time()")

        def tic_of(feed):
            return int(eventually(lambda: feed.round().get(1))["D"][6:])

        stopped = tic_of(slow)
        while tic_of(quick) < stopped + 20:
            continue
        self.assertGreaterEqual(max(tic_of(slow) for _ in range(5)), stopped + 20)


class Links(unittest.TestCase):
    def test_revoking_restarting_and_the_rate_of_new_names(self):
        site = Site(self, "--bare", "--data", "world.save")

        def guest(name, key=KEY):
            return Visitor(self, site, "play_link", f"{site.secret('play')} {key} {name}")

        old, ann = site.secret("play"), guest("ann")
        site.owner.execute("ALTER ROLE play_link PASSWORD 'another'")
        self.assertEqual((ann.outcome(), guest("ann").refusal), ("28000", "28P01"))
        site.stop()
        site.start()
        self.assertNotEqual(site.secret("play"), old)
        self.assertEqual([guest("ann").refusal, guest("ann", "1" * 32).refusal], [None, "42710"])
        with open(f"{site.folder}/world.save", "rb") as file:
            self.assertNotIn(site.secret("play").encode(), file.read())
        for number in range(999):
            visitor = guest(f"guest {number}")
            visitor.close()
            if visitor.refusal:
                break
        self.assertEqual(visitor.refusal, "53300")
        self.assertGreaterEqual(number, 32)

    def test_more_connections_than_there_is_room_for_leave_nothing_behind(self):
        site = Site(self, "--bare")

        def count_files():
            return len(os.listdir(f"/proc/{site.process.pid}/fd"))

        before = count_files()
        with contextlib.ExitStack() as crowd:
            for _ in range(500):
                last = crowd.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=60))
            self.assertEqual(last.recv(1), b"")
        eventually(lambda: count_files() <= before)
        self.assertIsNone(Visitor(self, site, "owner_link", site.secret("owner")).refusal)

    def test_the_servers_certificate(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        certificate, key = os.path.join(folder, "certificate.pem"), os.path.join(folder, "key.pem")
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                        "-nodes", "-subj", "/CN=game.test", "-keyout", key, "-out", certificate,
                        "-addext", "subjectAltName=DNS:game.test,DNS:localhost"], check=True, capture_output=True)
        site = Site(self, "--bare", "--tls-cert", certificate, "--tls-key", key)
        self.assertTrue(site.links["owner"].startswith("https://127.0.0.1:"))
        owner = Visitor(self, site, "owner_link", site.secret("owner"), ssl.create_default_context(cafile=certificate))
        self.assertEqual((owner.refusal, owner.run("SELECT repeat('x', 1000000)")), (None, None))
        link = site.links["play"].replace("127.0.0.1", "localhost")
        for trust, reason in (({}, "cannot reach"), ({"SSL_CERT_FILE": certificate}, "must have a game")):
            refused = subprocess.run([COLONNADE, "connect", link], capture_output=True, text=True,
                                     env=os.environ | trust | {"XDG_DATA_HOME": folder, "SDL_VIDEODRIVER": "dummy"})
            self.assertIn(reason, refused.stderr)
        with self.assertRaises((AssertionError, OSError)):
            Visitor(self, site, "owner_link", site.secret("owner"))


unittest.main()
