"""No client can harm another: not by the clock, the memory, a role's name or the writer."""
import tempfile
import unittest

from harness import INIT, Server, SharedServer, eventually, one, state_of


class Doom(SharedServer):
    def test_a_client_that_does_not_read_or_send_stops_no_clock(self):
        self.owner.execute("CREATE TABLE box (n INTEGER); GRANT INSERT ON box TO ann")
        for stall in ["COPY (SELECT repeat('x', 20000000)) TO STDOUT", "COPY box FROM STDIN",
                      "SELECT repeat('x', 20000000)",
                      "DO $$ BEGIN FOR i IN 1..100000 LOOP RAISE NOTICE '%', repeat('x', 400); END LOOP; END $$",
                      "SELECT " + ", ".join(f"repeat('a', 100000) ~ '(a?){{200}}b{n}'" for n in range(30))]:
            with self.subTest(stall[:40]):
                ann = self.server.connect("ann")
                ann.pgconn.send_query(f"ALTER ROLE ann PASSWORD 'ann!'; {stall}".encode())
                self.owner.execute("SET statement_timeout = '5s'")
                for _ in range(15):
                    self.owner.execute("CALL api.next_tic()")
                ann.close()

    def test_the_connections_of_a_login_share_one_budget(self):
        self.owner.execute("CREATE USER hog PASSWORD 'hog!' IN ROLE spectator; "
                           "ALTER ROLE hog SET memory_limit = '16MB'")
        states = []
        for hog in [self.server.connect("hog") for _ in range(10)]:
            hog.pgconn.prepare(b"rows", b"SELECT repeat('x', 5000000 + level_time())")
            states.append(hog.pgconn.exec_prepared(b"rows", []).error_field(ord("C")))
        self.assertEqual((states[0], states[-1]), (None, b"53200"), states)
        self.assertEqual(one(self.server.connect("sam"), "SELECT length(repeat('x', 30000000))"), 30000000)

    def test_a_login_in_no_group_has_limits(self):
        self.owner.execute("CREATE USER lone PASSWORD 'lone!'")
        lone = self.server.connect("lone")
        self.assertEqual((one(lone, "SHOW statement_timeout"), one(lone, "SHOW memory_limit")), ("10s", "256MB"))
        self.assertEqual(state_of(lone, "SET statement_timeout = 0"), "42501")

    def test_a_session_holds_its_role_and_not_its_name(self):
        self.owner.execute("CREATE USER old PASSWORD 'old!'; CREATE ROLE crew; "
                           "CREATE USER mate PASSWORD 'mate!' IN ROLE crew")
        old, mate = self.server.connect("old"), self.server.connect("mate")
        mate.execute("SET ROLE crew")
        self.owner.execute("DROP ROLE old, crew; CREATE USER old SUPERUSER; CREATE ROLE crew SUPERUSER")
        self.assertIn(state_of(old, "TABLE players"), ("42501", "28000"))
        self.assertEqual((state_of(mate, "TABLE players"), one(mate, "SELECT current_user")), ("42501", "mate"))
        self.owner.execute("ALTER ROLE mate NOLOGIN")
        eventually(lambda: state_of(mate, "SELECT 1") and mate.closed)

    def test_a_right_is_lost_at_once(self):
        self.owner.execute("CREATE USER dee PASSWORD 'dee!' IN ROLE spectator; CREATE USER su PASSWORD 'su!' SUPERUSER")
        plain, frozen, acting, su = map(self.server.connect, ["dee", "dee", "dee", "su"])
        frozen.execute("BEGIN ISOLATION LEVEL SERIALIZABLE; TABLE players")
        self.assertEqual(one(frozen, "SHOW transaction_isolation"), "serializable")
        acting.execute("SET ROLE spectator")
        su.execute("SET SESSION AUTHORIZATION owner")
        self.owner.execute("REVOKE spectator FROM dee; ALTER ROLE su NOSUPERUSER")
        self.assertEqual([state_of(who, "TABLE players") for who in (plain, frozen, acting, su)],
                         ["42501", "40001", "42501", "42501"])
        self.assertEqual(one(su, "SHOW memory_limit"), "256MB")


class Frontier(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.server = Server(folder, "--game", "frontier",
                             init=INIT.replace("IN ROLE spectator", "") + "ALTER ROLE ann SET evict_after = 1;")
        self.addCleanup(self.server.stop)
        self.owner, self.ann = self.server.connect("owner"), self.server.connect("ann")
        self.ann.execute("CALL play.begin('Ann')")

    def test_the_owner_outranks_every_login(self):
        self.owner.execute("BEGIN; UPDATE land.world SET seed = seed + 1")
        self.ann.execute("SET lock_timeout = 100")
        self.assertEqual(state_of(self.ann, "CALL play.go('north')"), "55P03")
        self.owner.execute("COMMIT")
        for who in ("bob", "sam"):
            self.server.connect(who).execute(f"BEGIN; ALTER ROLE {who} PASSWORD 'x'")
            self.owner.execute(f"ALTER ROLE {who} NOLOGIN")

    def test_no_move_is_taken_back(self):
        self.ann.execute("BEGIN")
        self.ann.execute("CALL play.go('north')")
        self.ann.execute("ROLLBACK")
        self.assertEqual(state_of(self.ann, "CALL play.go('south'); SELECT * FROM play.map; SELECT 1 / 0"), "22012")
        self.assertEqual(state_of(self.ann, "DO $$ BEGIN CALL play.go('north'); RAISE EXCEPTION '%', (SELECT max(a) "
                                  "FROM play.map); END $$"), "25001")
        self.assertEqual(state_of(self.ann, "SET autocommit = off"), "42501")
        self.assertEqual(one(self.ann, "SELECT turns FROM play.me"), 3)


unittest.main()
