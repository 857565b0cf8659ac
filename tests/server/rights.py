"""What a player and a spectator may do with every table, view and routine."""
import unittest

from harness import SharedServer, one, state_of

DENIED = "42501"


class Rights(SharedServer):
    def setUp(self):
        super().setUp()
        self.player, self.spectator = self.server.connect("ann"), self.server.connect("sam")

    def test_tables_and_views(self):
        relations = self.owner.execute("SELECT schema, name FROM catalog.tables "
                                       "WHERE schema <> 'pg_catalog'").fetchall()
        self.assertGreater(len(relations), 200)
        for schema, name in relations:
            path = f'"{schema}"."{name}"'
            with self.subTest(path):
                read = f"SELECT FROM {path} WHERE FALSE"
                self.assertEqual(state_of(self.player, read), None if schema == "api" else DENIED)
                self.assertEqual(state_of(self.spectator, read), DENIED if schema in ("catalog", "inbox") else None)
                is_stored = state_of(self.owner, f"DELETE FROM {path} WHERE FALSE") is None
                for who in (self.player, self.spectator):
                    self.assertEqual(state_of(who, f"DROP TABLE {path}"), DENIED)
                    for write in [f"DELETE FROM {path}", f"TRUNCATE {path}",
                                  f"INSERT INTO {path} DEFAULT VALUES"] * is_stored:
                        self.assertEqual(state_of(who, write), DENIED, write)

    def test_routines(self):
        routines = self.owner.execute(
            "SELECT schema, name, kind, arguments FROM catalog.routines "
            "WHERE schema NOT IN ('pg_catalog', 'api')").fetchall()
        self.assertGreater(len(routines), 200)
        for schema, name, kind, arguments in routines:
            types = [argument.split(" DEFAULT ")[0].split(" ", 1)[-1] for argument in arguments.split(", ") if argument]
            call = f'"{schema}"."{name}"({", ".join("NULL::" + each for each in types)})'
            sql = {"procedure": "CALL ", "table function": "SELECT FROM "}.get(kind, "SELECT ") + call
            with self.subTest(sql):
                self.assertEqual(state_of(self.player, sql), DENIED)
                if kind == "procedure" or schema == "inbox":
                    self.assertEqual(state_of(self.spectator, sql), DENIED)

    def test_the_api(self):
        for sql in ["SELECT api.join()", "SELECT api.input(0, 0, 0, FALSE, FALSE, NULL)",
                    "SELECT api.steer(0, 0, 0, 0)", "SELECT api.leave()"]:
            self.assertEqual((state_of(self.player, sql), state_of(self.spectator, sql)), (None, DENIED), sql)
        self.assertGreater(one(self.spectator, "SELECT level_time() + count(*) FROM thing_state"), 0)

    def test_files_definitions_and_settings(self):
        for sql in ["SAVE TO 'file'", "LOAD FROM 'init.sql'", "COPY api.me TO 'file'", "COPY players FROM 'init.sql'",
                    "REWIND TO 0",
                    "RUN SCHEDULE tic_end", "ALTER SYSTEM apply_friction DISABLE", "CREATE TABLE t (n INTEGER)",
                    "CREATE SCHEMA s",
                    "CREATE OR REPLACE VIEW api.me AS SELECT 1", "CREATE ROLE eve", "ALTER ROLE owner PASSWORD 'mine'",
                    "ALTER ROLE ann SUPERUSER", "GRANT owner TO ann", "GRANT UPDATE ON players TO PUBLIC",
                    "SET ROLE owner",
                    "SET SESSION AUTHORIZATION bob", "SET origin = 'state'", "SET evict_after = 1",
                    "SET memory_limit = 0",
                    "DO $$ BEGIN UPDATE players SET health = 200; END $$", "EXPLAIN ANALYZE DELETE FROM players"]:
            self.assertEqual((state_of(self.player, sql), state_of(self.spectator, sql)), (DENIED, DENIED), sql)

    def test_a_player_sees_only_from_their_own_seat(self):
        digest = "SELECT count(*), sum(rgb::BIGINT) FROM "
        other = self.server.connect("bob")
        self.assertEqual((one(self.player, digest + "api.frame"), one(self.player, "SELECT * FROM api.me")),
                         ((0, None), None))
        seats = [one(who, "SELECT api.join()") for who in (other, self.player)]
        self.assertEqual(self.player.execute("SELECT player FROM api.me").fetchall(), [(seats[1],)])

        # Not even an error tells of the other's row.
        self.assertEqual(state_of(self.player, f"SELECT FROM api.me WHERE 1 / (player - {seats[0]}) = 9"), None)
        place = one(other, "SELECT x FROM api.me")
        self.assertEqual(state_of(self.player, f"SELECT FROM api.me WHERE 1 / (x - {place}) = 9"), None)

        for sql in ["SELECT {} FROM api.me", "SELECT player FROM api.me ORDER BY {}",
                    "SELECT player FROM (SELECT player FROM api.me) AS mine WHERE {} = 9"]:
            self.assertEqual(state_of(self.player, sql.format(f"1 / (player - {seats[0]})")), None, sql)

        # A pause keeps the picture still.
        self.owner.execute("UPDATE match.rules SET rest_seconds = 1000; INSERT INTO level_exit VALUES (FALSE)")
        views = []
        for seat in seats:
            self.spectator.execute(f"SET render.player = {seat}")
            views.append(one(self.spectator, digest + "frame"))
        self.player.execute(f"SET render.player = {seats[0]}")
        self.assertNotEqual(views[0], views[1])
        self.assertEqual([one(who, digest + "api.frame") for who in (other, self.player)], views)
        self.assertEqual(views[0][0], 64000)


unittest.main()
