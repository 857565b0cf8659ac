"""A spectator reads all of the game and changes nothing, and a player reads none of it."""
import unittest

from harness import SharedServer, one, state_of

INNER_SCHEMAS = {"render", "art", "wad", "screen", "patch"}
DENIED = "42501"


class Spectators(SharedServer):
    def setUp(self):
        super().setUp()
        self.spectator, self.player = self.server.connect("sam"), self.server.connect("ann")
        one(self.player, "SELECT api.join()")
        self.relations = self.owner.execute(
            "SELECT schema, name FROM catalog.tables WHERE schema NOT IN ('catalog', 'pg_catalog', 'inbox')").fetchall()
        self.assertLess(INNER_SCHEMAS, {schema for schema, _ in self.relations})

    def test_a_spectator_reads_every_table_and_view(self):
        states = {f"{schema}.{name}": state_of(self.spectator, f'SELECT * FROM "{schema}"."{name}" LIMIT 1')
                  for schema, name in self.relations}
        self.assertEqual({name: state for name, state in states.items() if state}, {})

    def test_a_player_reads_none_of_them(self):
        for schema, name in self.relations:
            if schema != "api":
                self.assertEqual(state_of(self.player, f'SELECT * FROM "{schema}"."{name}" LIMIT 1'), DENIED, name)
        self.assertEqual(state_of(self.player, "SELECT art.rgb(0, 0)"), DENIED)

    def test_a_spectator_changes_nothing_there(self):
        self.assertIsNone(state_of(self.spectator, "SELECT art.rgb(0, 0)"))
        for sql in ("DELETE FROM wad.things", "UPDATE art.tones SET rgb = 0", "CALL render.load_level()",
                    "CALL screen.cheat_god()", "SELECT screen.press('escape')"):
            self.assertEqual(state_of(self.spectator, sql), DENIED, sql)


unittest.main()
