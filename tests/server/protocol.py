"""PostgreSQL's protocol, as psql and psycopg speak it, and messages that no driver would send."""
import datetime
import decimal
import itertools
import os
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
import unittest
import zlib

import psycopg2
from harness import Server, SharedServer, eventually, one, psycopg, state_of

ENDLESS = ("SELECT count(*) FROM generate_series(1, 2000000000) AS a (n), generate_series(1, 2000000000) AS b (m) "
           "WHERE n % 7 = m % 9")


def message(kind, *parts):
    body = b"".join(part.encode() + b"\0" if isinstance(part, str) else part for part in parts)
    return kind.encode() + struct.pack("!i", len(body) + 4) + body


NONE, SYNC = b"\0\0", message("S")


def parse(sql, name=""):
    return message("P", name, sql, NONE)


def bind(name="", portal=""):
    return message("B", portal, name, NONE, NONE, NONE)


def execute(portal="", most=0):
    return message("E", portal, struct.pack("!i", most))


def answers(line, sent):
    """The types of the messages up to the next ReadyForQuery with its status, or up to the end, as a dot."""
    line.sendall(sent)
    kinds = ""
    try:
        while len(head := line.recv(5, socket.MSG_WAITALL)) == 5:
            length = struct.unpack("!i", head[1:])[0] - 4
            body = line.recv(length, socket.MSG_WAITALL) if length else b""
            kinds += chr(head[0])
            if head[:1] == b"Z":
                return kinds + body.decode()
    except ConnectionResetError:
        pass
    return kinds + "."


def unpack(packed):
    form, count = struct.unpack_from("<BI", packed)
    plain = zlib.decompress(packed[5:])
    if form == 1:
        entries = struct.unpack_from("<256i", plain)
        return [entries[pick] for pick in plain[1024:]]
    steps = (step for step, length in struct.iter_unpack("<iI", plain) for _ in range(length))
    return [(value + 2**31) % 2**32 - 2**31 for value in itertools.accumulate(steps)][:count]


class Drivers(SharedServer):
    def test_psql(self):
        done = self.server.psql("owner", script="""
            CREATE TABLE notes (id SERIAL, words TEXT);
            COPY notes (words) FROM STDIN CSV;\n"a,b"\né\n\\.
            \\copy notes TO STDOUT CSV
            SELECT 'é', nothing FROM notes;
            DO $$ BEGIN RAISE NOTICE 'hello'; END $$;
            \\dt notes
            DROP TABLE notes""")
        self.assertEqual(done.stdout.splitlines(),
                         ["CREATE TABLE", "COPY 2", '1,"a,b"', "2,é", "DO", "public|notes|table|owner", "DROP TABLE"])
        self.assertIn("LINE 1: SELECT 'é', nothing FROM notes;\n                    ^", done.stderr)
        self.assertIn("NOTICE:  hello", done.stderr)

    def test_values_come_back_in_both_formats(self):
        values = [True, -32768, 2**31 - 1, -2**63, 0.1, float("inf"), "żółw'; --", b"\0\xff", None,
                  decimal.Decimal("-12345.678"), datetime.datetime(1999, 1, 2, 3, 4, 5, 6, datetime.timezone.utc),
                  [1, None, -70000], [0.5], [b"\0", b""], [decimal.Decimal("0.00001"), decimal.Decimal("1e30")]]
        for binary, mark in [(False, "%t"), (True, "%b")]:
            row = self.owner.execute("SELECT " + ", ".join([mark] * len(values)), values, binary=binary).fetchone()
            self.assertEqual(list(row), values)
            row = self.owner.execute(f"SELECT {mark}, 0.5::REAL, 'dead'::life", [decimal.Decimal("1.50")],
                                     binary=binary)
            self.assertEqual(list(map(str, row.fetchone())), ["1.50", "0.5", "dead"])
            sql = f"SELECT 2 = ANY ({mark}), 'a' <> ALL ({mark}), ARRAY['dead'::life], ARRAY[]::INT[]"
            row = self.owner.execute(sql, [[1, 2], ["a", 'b"']], binary=binary)
            self.assertEqual(row.fetchone(), (True, False, ["dead"], []))
        with self.assertRaises(psycopg.errors.InvalidTextRepresentation):
            self.owner.execute("SELECT 1 + %s", ["one"])

    def test_psycopg2_and_its_transactions(self):
        connection = psycopg2.connect(self.server.url("owner"), options="-c statement_timeout=5s",
                                      application_name="old")
        self.addCleanup(connection.close)
        cursor = connection.cursor()
        cursor.execute("SELECT %s, %s, %s, current_setting('statement_timeout')", [-1, "a\\'", b"\0"])
        self.assertEqual([bytes(v) if isinstance(v, memoryview) else v for v in cursor.fetchone()],
                         [-1, "a\\'", b"\0", "5s"])
        self.assertRaises(psycopg2.errors.DivisionByZero, cursor.execute, "SELECT 1 / 0")
        self.assertRaises(psycopg2.errors.InFailedSqlTransaction, cursor.execute, "SELECT 1")
        connection.rollback()
        cursor.execute("SELECT 1")
        self.assertEqual(connection.info.transaction_status, psycopg2.extensions.TRANSACTION_STATUS_INTRANS)

    def test_statements_that_come_together_fail_together(self):
        self.owner.execute("CREATE TABLE batch (n INTEGER PRIMARY KEY)")
        self.assertEqual(state_of(self.owner, "INSERT INTO batch VALUES (1); SELECT 1 / 0"), "22012")
        with self.assertRaises(psycopg.errors.UniqueViolation):
            self.owner.cursor().executemany("INSERT INTO batch VALUES (%s)", [[2], [3], [2]])
        self.assertEqual(state_of(self.owner, "INSERT INTO batch VALUES (4); COMMIT; INSERT INTO batch VALUES (4)"),
                         "23505")
        self.owner.cursor().executemany("INSERT INTO batch VALUES (%s)", [[n] for n in range(10, 30)])
        self.assertEqual(one(self.owner, "SELECT min(n), count(*) FROM batch"), (4, 21))

    def test_prepared_statements_outlive_rollbacks(self):
        connection = self.server.connect("sam", autocommit=False, prepare_threshold=0)
        for n in range(3):
            self.assertEqual(one(connection, "SELECT %s + 1", [n]), n + 1)
            connection.rollback()

    def test_the_driver_hears_of_changed_settings(self):
        connection = self.server.connect("sam", options=r"-c application_name=two\ words --a.b=back\\slash")
        self.assertEqual(one(connection, "SHOW a.b"), "back\\slash")
        for sql, name in [("BEGIN", "two words"), ("SET application_name = 'new'", "new"), ("ROLLBACK", "two words")]:
            connection.execute(sql)
            self.assertEqual(connection.info.parameter_status("application_name"), name)

    def test_cancel(self):
        outcome = []
        worker = threading.Thread(target=lambda: outcome.append(state_of(self.owner, ENDLESS)))
        worker.start()
        eventually(lambda: self.owner.cancel() or outcome)
        worker.join()
        self.assertEqual((outcome, one(self.owner, "SELECT 1")), (["57014"], 1))

    def test_packed_results(self):
        connection = self.server.connect("sam")
        query = ("SELECT n, n * 7919 % 200, (n::BIGINT * n * 7919 % 2147483647)::INTEGER "
                 "FROM generate_series(-9, 5000) AS g (n)")
        plain = [list(column) for column in zip(*connection.execute(query))]
        connection.execute("SET server.results = packed")
        packed = one(connection, query)
        self.assertEqual([unpack(column) for column in packed], plain)
        self.assertLess(len(packed[0]), 50)

    def test_only_the_right_password_logs_in(self):
        self.owner.execute("CREATE USER blank; CREATE ROLE barred PASSWORD 'barred!'")
        for user, password in [("ann", "bob!"), ("nobody", None), ("blank", None), ("barred", None), ("player", None)]:
            with self.assertRaisesRegex(psycopg.OperationalError, "password authentication failed"):
                psycopg.connect(self.server.url(user, password))


class Messages(SharedServer):
    def line(self, user="ann"):
        """A socket that has logged in."""
        line = self.enterContext(socket.socket(fileno=os.dup(self.server.connect(user).fileno())))
        line.setblocking(True)
        return line

    def test_an_error_voids_messages_until_sync(self):
        line = self.line()
        self.assertEqual(answers(line, parse("SELEC") + bind() + execute() + message("Q", "SELECT 1") + SYNC), "EZI")
        self.assertEqual(answers(line, message("Q", "BEGIN")), "CZT")
        self.assertEqual(answers(line, bind("absent") + SYNC), "EZE")
        self.assertEqual(answers(line, message("Q", "ROLLBACK; SELECT 1")), "CTDCZI")
        self.assertEqual(answers(line, message("Q", " ; ")), "IZI")

    def test_later_versions_and_extensions_are_declined(self):
        for minor, names in [(2, []), (0, ["_pq_.one", "_pq_.two"])]:
            pairs = [word for name in names for word in (name, "on")]
            expected = message("v", struct.pack("!ii", 3 << 16, len(names)), *names)
            with socket.create_connection(("127.0.0.1", self.server.port)) as line:
                line.sendall(message("", struct.pack("!hh", 3, minor), "user", "ann", *pairs, ""))
                self.assertEqual(line.recv(len(expected), socket.MSG_WAITALL), expected)

    def test_a_portal_gives_its_rows_in_parts(self):
        sent = parse("SELECT * FROM generate_series(1, 3)", "s") + message("D", b"S", "s") + bind("s", "p")
        self.assertEqual(answers(self.line(),
                                 sent + execute("p", 2) * 2 + message("C", b"P", "p") + execute("p") + SYNC),
                         "1tT2DDsDC3EZI")

    def test_a_portal_lives_as_long_as_its_transaction(self):
        line, three = self.line(), parse("SELECT repeat('x', n) FROM generate_series(1, 3) AS s (n)")
        answers(line, message("Q", "BEGIN"))
        siblings = three + bind("", "p") + bind("", "q") + execute("p", 1) + execute("q", 2) + parse("SELECT 1")
        self.assertEqual(answers(line, siblings + execute("p") + execute("q") + SYNC), "122DsDDs1DDCDCZT")
        self.assertEqual(answers(line, message("Q", "COMMIT; BEGIN")), "CCZT")
        self.assertEqual(answers(line, execute("p") + SYNC), "EZE")

    def test_a_query_that_does_not_parse_runs_none_of_its_statements(self):
        line = self.line("owner")
        self.assertEqual(answers(line, message("Q", "BEGIN; CREATE TABLE early (); COMMIT; SELEC")), "EZI")
        self.assertEqual(state_of(self.owner, "TABLE early"), "42P01")

    def test_a_binary_parameter_of_an_unknown_type_is_refused(self):
        for kind in ("INTEGER", "TEXT"):
            with self.assertRaises(psycopg.errors.FeatureNotSupported):
                self.owner.execute(f"SELECT %b::{kind}", [datetime.date(2024, 1, 1)])

    def test_copy_does_not_depend_on_where_its_chunks_end(self):
        self.owner.execute("CREATE TABLE chunks (words TEXT)")
        data = b"a\\.\nb\n\\.\n"
        for cut in range(len(data)):
            with self.owner.cursor().copy("COPY chunks FROM STDIN (FORMAT csv)") as copy:
                copy.write(data[:cut])
                copy.write(data[cut:])
            self.assertEqual(self.owner.execute("DELETE FROM chunks RETURNING words").fetchall(), [("a\\.",), ("b",)],
                             cut)

    def test_a_malformed_message_closes_only_its_connection(self):
        whole = [message("Q", "SELECT 1"), parse("SELECT $1"), bind(), execute(), message("D", b"S", ""),
                 message("C", b"P", "")]
        cut = [message(chr(sent[0]), sent[5:end]) for sent in whole for end in {5, len(sent) - 1}]
        for sent in [*cut, message("?"), b"Q\0\0\0\3", b"Q\x7f\xff\xff\xff",
                     message("Q", "SELECT '" + "x" * 300_000 + "'")[:9]]:
            self.assertEqual(answers(self.line(), sent), "E.", sent[:30])
            self.server.hang_up()
        for sent in [b"GET / HTTP/1.1\r\n\r\n", struct.pack("!ii", 8, 2 << 16),
                     struct.pack("!ii", 13, 3 << 16) + b"user\0"]:
            with socket.create_connection(("127.0.0.1", self.server.port)) as line:
                self.assertEqual(answers(line, sent), "E.")
        self.assertEqual(one(self.server.connect("ann"), "SELECT 1"), 1)

    def test_silent_and_slow_clients_hold_up_nobody(self):
        for _ in range(80):
            self.enterContext(socket.create_connection(("127.0.0.1", self.server.port)))
        self.line("sam").sendall(message("Q", "SELECT * FROM generate_series(1, 3000000)"))
        self.line().sendall(message("Q", "SELECT 1")[:7])
        self.server.connect("bob").execute("CALL api.next_tic()")

    def test_limits_of_a_role(self):
        self.owner.execute("CREATE USER dee PASSWORD 'dee!' CONNECTION LIMIT 1 IN ROLE spectator;"
                           "ALTER ROLE dee SET statement_timeout = '100ms'")
        dee = self.server.connect("dee")
        self.assertRaisesRegex(psycopg.OperationalError, "too many connections", self.server.connect, "dee")
        self.assertEqual(state_of(dee, ENDLESS), "57014")
        self.assertEqual(state_of(dee, "SET statement_timeout = 0"), "42501")
        self.assertRaisesRegex(psycopg.OperationalError, "permission denied", self.server.connect, "sam",
                               options="-c memory_limit=0")
        self.owner.execute("CREATE USER eli PASSWORD 'eli!' IN ROLE spectator; ALTER ROLE eli SET memory_limit = '8MB'")
        self.assertEqual(state_of(self.server.connect("eli"), "SELECT * FROM generate_series(1, 3000000)"), "53200")


@unittest.skipUnless(shutil.which("openssl"), "there is no openssl program")
class Encryption(unittest.TestCase):
    def test_with_a_certificate_tls_is_required(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 "
                       "-keyout key -out cert".split(),
                       cwd=folder, check=True, capture_output=True)
        self.assertIn('cannot use "key" for TLS', Server(folder, "--tls-cert", "key").log())
        server = Server(folder, "--tls-cert", "cert", "--tls-key", "key")
        self.addCleanup(server.stop)
        connection = server.connect("sam", sslmode="verify-full", sslrootcert=f"{folder}/cert")
        self.assertEqual(len(one(connection, "SELECT repeat('x', 5000000)")), 5000000)
        self.assertRaisesRegex(psycopg.OperationalError, "only connections with TLS", server.connect, "sam",
                               sslmode="disable")


unittest.main()
