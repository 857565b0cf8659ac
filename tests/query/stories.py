"""Runs of statements on small tables of their own: constraints, referential actions, upserts, ALTER under views,
FILTER as a guard, statistics of large values, lists of keys and patterns. Any statement may fail, on both sides."""
from statements import Case

ACTIONS = ["NO ACTION", "RESTRICT", "CASCADE", "SET NULL"]
STATISTICS = ["var_pop", "var_samp", "variance", "stddev_pop", "stddev_samp", "stddev"]


def step(sql):
    return Case(sql, may_fail=True)


class Stories:
    def __init__(self, random):
        self.random = random
        self.count = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def maybe(self, sql):
        return self.pick("", sql)

    def small(self):
        return self.pick(*"0123456", "NULL")

    def some_rows(self, key):
        return self.pick(f"{key} = {self.small()}", f"{key} IN ({self.small()}, {self.small()})", f"{key} % 2 = 0")

    def reference(self, parent):
        return (f"REFERENCES {parent} ON DELETE {self.pick(*ACTIONS)}"
                f" ON UPDATE {self.pick('NO ACTION', 'RESTRICT')}")

    def references(self, name):
        """No key moves onto another that is still there: PostgreSQL's answer would depend on its order of rows."""
        p, c, g = (name + suffix for suffix in "pcg")
        rule = self.pick("", "", " NOT NULL", " CHECK (p IS NOT NULL OR v > 2)", " CHECK (coalesce(p, 0) <> v)")
        yield step(f"CREATE TABLE {p} (id INTEGER PRIMARY KEY, v INTEGER{self.maybe(' CHECK (v < 6)')});"
                   f"CREATE TABLE {c} (id INTEGER PRIMARY KEY, v INTEGER, p INTEGER {self.reference(p)}{rule},"
                   f" twice INTEGER GENERATED ALWAYS AS (coalesce(p, -1) * 2) STORED"
                   f"{self.maybe(' CHECK (twice > -2)')});"
                   f"CREATE TABLE {g} (c INTEGER {self.reference(c)}{self.maybe(' UNIQUE')});"
                   f"INSERT INTO {p} SELECT n, n FROM generate_series(0, 4) AS n")
        for number in range(14):
            child = f"INSERT INTO {c} (id, v, p) VALUES ({self.small()}, {self.small()}, {self.small()})"
            yield step(child if number < 5 else self.pick(
                child, f"INSERT INTO {g} VALUES ({self.small()})", f"INSERT INTO {g} SELECT id FROM {c}",
                f"DELETE FROM {self.pick(p, p, c)} WHERE {self.some_rows('id')}",
                f"UPDATE {c} SET {self.pick('p', 'v')} = {self.small()} WHERE {self.some_rows('id')}",
                f"UPDATE {self.pick(p, c)} SET id = {self.small()} WHERE id = {self.small()}",
                f"UPDATE {p} SET id = id + {self.pick(0, 100 << number)}, v = v + 1 WHERE {self.some_rows('id')}"))
            if number >= 4:
                yield step(f"SELECT 'p', * FROM {p}; SELECT 'c', * FROM {c}; SELECT 'g', * FROM {g}")

    def upserts(self, name):
        yield step(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, u INTEGER{self.maybe(' UNIQUE')},"
                   f" v INTEGER{self.maybe(' NOT NULL')}{self.maybe(' CHECK (v < 6)')},"
                   f" w INTEGER GENERATED ALWAYS AS (v + 1) STORED{self.maybe(' CHECK (w <> 3)')})")
        for _ in range(10):
            count = self.pick(1, 1, 2, 3)
            rows = ", ".join(f"({self.small()}, {self.small()}, {self.small()})" for _ in range(count))
            change = self.pick("v = excluded.v", f"v = {self.small()}", f"v = {name}.v + excluded.w",
                               *[f"id = {self.small()}", "u = excluded.u"] * (count == 1))
            update = f"(id) DO UPDATE SET {change}{self.maybe(f' WHERE {name}.v < excluded.v')}"
            action = self.pick("DO NOTHING", "(id) DO NOTHING", update, update, update)
            yield step(f"INSERT INTO {name} (id, u, v) VALUES {rows} ON CONFLICT {action} RETURNING *")
            yield step(f"SELECT * FROM {name}")

    def alterations(self, name):
        """Either side may refuse an ALTER, but the view must go on giving the same rows."""
        a, b, v = (name + suffix for suffix in "abv")
        body = self.pick(f"SELECT x FROM {a} WHERE x IN (SELECT x FROM {b})",
                         f"SELECT x FROM {a} WHERE EXISTS (SELECT 1 FROM {b} WHERE z = y)",
                         f"SELECT y, z FROM {a} NATURAL JOIN {b}", f"SELECT y, z FROM {a} JOIN {b} USING (x)",
                         f"SELECT y, (SELECT max(z + y) FROM {b}) AS m FROM {a}",
                         f"SELECT y % 2 AS z, count(*) FROM {a} GROUP BY z",
                         f"SELECT s.r FROM {a} AS s (q, r)", f"SELECT * FROM {a}")
        yield step(f"CREATE TABLE {a} (x INTEGER, y INTEGER); CREATE TABLE {b} (x INTEGER, z INTEGER);"
                   f"INSERT INTO {a} VALUES (1, 4), (2, 5), (3, 6); INSERT INTO {b} VALUES (1, 5), (7, 4);"
                   f"CREATE VIEW {v} AS {body}")
        for _ in range(4):
            old, new = self.pick(*"xyzw"), self.pick(*"xyzw")
            change = self.pick(f"RENAME {old} TO {new}", f"ADD COLUMN {new} INTEGER DEFAULT 5", f"DROP COLUMN {old}")
            yield Case(f"ALTER TABLE {self.pick(a, b)} {change}", may_fail=True, is_compared=False)
            yield step(f"SELECT * FROM {v}")

    def numbers(self, name, base, type):
        rows = ", ".join(f"({i}, {i % 3}, {base} + {self.small()})" for i in range(self.pick(1, 2, 9, 40)))
        return step(f"CREATE TABLE {name} (id INTEGER, k INTEGER, x {type}); INSERT INTO {name} VALUES {rows}")

    def folded(self, name, call):
        """`call` gives the value for an OVER clause."""
        frame = self.pick("", "ORDER BY id", "PARTITION BY k ORDER BY id ROWS 2 PRECEDING",
                          "ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 4 FOLLOWING", "ORDER BY k GROUPS 1 PRECEDING")
        return step(self.pick(f"SELECT {call('')} FROM {name}", f"SELECT k, {call('')} FROM {name} GROUP BY k",
                              f"SELECT id, {call(f' OVER ({frame})')} FROM {name}"))

    def statistics(self, name):
        """PostgreSQL is asked for the same values without their base, so that its own rounding plays no part."""
        base, type = self.pick((1700000000, "integer"), (-2**62, "bigint"), (2**63 - 9, "bigint"), (10**15, "float8"))
        yield self.numbers(name, base, type)
        for _ in range(6):
            call = f"{self.pick(*STATISTICS)}(x«¦ - ({base})»){self.maybe(' FILTER (WHERE id % 4 > 0)')}"
            yield self.folded(name, lambda over: f"floor({call}{over} * 1000 + 0.123)::INTEGER")

    def filters(self, name):
        yield self.numbers(name, 0, "integer")
        for _ in range(6):
            value, guard = self.pick(("60 / x", "x <> 0"), ("x * 1000000000", "x < 3"), ("60 % (x - k)", "x <> k"),
                                     ("ascii(chr(x))", "x > 0"), ("substr('a1', x, 1)::INTEGER", "x = 2"),
                                     (f"(SELECT o.id FROM {name} AS o WHERE o.id < {name}.x)", "x < 2"))
            call = f"{self.pick('sum', 'min', 'count', 'bit_or')}({value}) FILTER (WHERE {guard})"
            yield self.folded(name, lambda over: call + over)

    def key_lists(self, name):
        yield step(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, k BIGINT, t TEXT UNIQUE, v INTEGER);"
                   f"CREATE INDEX ON {name} (k); CREATE INDEX ON {name} (v, k);"
                   f"INSERT INTO {name} SELECT n, nullif(n / 2, 3), n::TEXT, n % 2 FROM generate_series(0, 1499) AS n")
        for _ in range(5):
            key = self.pick("id", "k", "t")
            values = [self.pick(self.small(), self.random.randrange(2000), *[2**40] * (key != "t"))
                      for _ in range(self.pick(2, 3, 40))]
            values = [f"'{n}'" if key == "t" and n != "NULL" else str(n) for n in values]
            test = self.pick(f"{key} IN ({', '.join(values)})", " OR ".join(f"{n} = {key}" for n in values))
            test = f"({test}){self.maybe(' AND v = 1')}"
            yield step(self.pick(
                f"SELECT * FROM {name} WHERE {test}", f"DELETE FROM {name} WHERE {test}",
                f"UPDATE {name} SET {self.pick('k = k + 1', 'v = 1 - v', 'id = -id - 1')} WHERE {test}",
                f"SELECT n, id FROM generate_series(1, 3) AS n LEFT JOIN {name} ON {test} AND n > 1",
                f"SELECT n, (SELECT sum(id) FROM {name} WHERE k IN (n, 2 * n, 4)) FROM generate_series(0, 5) AS n"))
            yield step(f"SELECT count(*), sum(id * v), sum(k) FROM {name}")

    def patterns(self, name):
        def pieces():
            return "".join(self.pick("a", "b", ".", "[bc]", "é") + self.pick("", "", "*", "+", "?", "{1,2}")
                           for _ in range(self.pick(0, 1, 1, 2)))
        for _ in range(6):
            text = "".join(self.random.choices("aabbcé", k=self.random.randrange(8)))
            group = self.pick(f"({pieces()})", f"({pieces()}|{pieces()})", "")
            pattern = f"{self.pick('', '', '^')}{self.maybe(pieces())}{group}{pieces()}{self.pick('', '', '$')}"
            yield step(f"SELECT quote_literal(substring('{text}' FROM '{pattern}')), '.'")

    def story(self):
        self.count += 1
        tell = self.pick(self.references, self.upserts, self.alterations, self.statistics, self.filters,
                         self.key_lists, self.patterns)
        return list(tell(f"s{self.count}"))
