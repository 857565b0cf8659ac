"""The tables, views and functions that generated statements use, and their seeded contents."""
from dataclasses import dataclass

LIMITS = {"smallint": 2**15 - 1, "integer": 2**31 - 1, "bigint": 2**62}
WORDS = ["", "a", "ab", "abc", "B", "b%", "é", "z z", "10", "a_c"]
TIMES = ["1969-12-31 23:59:59.5", "2000-01-01", "2000-01-01 01:00+01", "2021-01-03 04:05:06.789", "2024-02-29 12:00",
         "2024-12-30 23:59:59-08"]
MOODS = ["sad", "ok", "glad"]


@dataclass
class Value:
    """An expression. `bound` limits a number's magnitude, so that overflow can be avoided."""

    sql: str
    type: str
    bound: int = 0
    is_column: bool = False

    @property
    def family(self):
        return "integer" if self.type in LIMITS else self.type


COLUMNS = [
    Value("id", "integer", 10**7), Value("k", "integer", 12), Value("a", "integer", 20),
    Value("b", "integer", 2**31 - 1), Value("s", "smallint", 300), Value("g", "bigint", 2**40),
    Value("d", "float8", 50), Value("t", "text"), Value("f", "boolean"), Value("m", "mood"),
    Value("x", "numeric"), Value("z", "timestamptz"), Value("v", "integer[]"),
]

# Name: rows, the step between ids, and whether id is a key and k has an index.
TABLES = {
    "none": (0, 1, True), "one": (1, 1, True), "few": (5, 1, True), "heap": (9, 1, False),
    "sparse": (12, 100003, True), "tens": (40, 1, True), "under": (1023, 1, True), "exact": (1024, 1, False),
    "over": (1025, 3, True), "many": (2500, 1, True),
}

INDEXES = ["a", "b", "g", "t", "m", "d", "k, a", "a, s", "t, f", "x", "z", "v"]
WRITTEN = ["none", "one", "few", "sparse", "tens", "over"]

EDGES = [0, 1, -1, 2, 255, 32767, -32768, 46341, 65535, 65536, -65536, 2**31 - 1, -2**31, 2**31, 2**32 - 1, 2**32,
         3037000500, 2**62, 2**63 - 1, -2**63]

DEFINITIONS = """
CREATE TABLE log (line TEXT);
CREATE FUNCTION clamp(v BIGINT, low BIGINT, high BIGINT) RETURNS BIGINT RETURN least(greatest(v, low), high);
CREATE FUNCTION look_up(n BIGINT) RETURNS INTEGER STABLE RETURN (SELECT a FROM tens WHERE id = n);
CREATE FUNCTION tally(n BIGINT) RETURNS BIGINT LANGUAGE sql STABLE STRICT
    AS 'SELECT count(*) FROM few WHERE a < n';
CREATE FUNCTION first_over(n BIGINT) RETURNS INTEGER LANGUAGE sql STABLE
    AS 'SELECT id FROM tens WHERE a > n ORDER BY id DESC';
CREATE FUNCTION near(n BIGINT) RETURNS TABLE (id INTEGER, k INTEGER) LANGUAGE sql STABLE
    AS 'WITH close AS (SELECT id, k FROM few WHERE k <= n) SELECT x.id, y.k FROM close x JOIN close y USING (id)';
CREATE VIEW totals «WITH (shared) ¦»AS SELECT k AS id, count(a)::INTEGER AS k FROM tens GROUP BY k;
"""


def literal(random, column):
    if column.family == "integer":
        edge = random.choice([-column.bound, column.bound, 0, 1, -1])
        span = random.choice([min(column.bound, 20), column.bound])
        return str(edge if random.random() < 0.1 else random.randint(-span, span))
    if column.type == "float8":
        return str(random.randint(-4 * column.bound, 4 * column.bound) / 4)
    if column.type == "numeric":
        return "%.2f" % (random.choice([random.randint(-8, 8) * 25, random.randint(-2 * 10**6, 2 * 10**6)]) / 100)
    if column.type == "timestamptz":
        return f"'{random.choice(TIMES)}'"
    if column.type == "integer[]":
        elements = random.choices(["0", "1", "2", "-1", "256", "NULL"], k=random.choice([0, 1, 1, 2, 3]))
        return "'{%s}'" % ",".join(elements)
    if column.type == "boolean":
        return random.choice(["true", "false"])
    return "'%s'" % random.choice(WORDS if column.type == "text" else MOODS)


def rows(random, count, step, required):
    """Ids and k may each come in order or not, since plans make use of order."""
    ids, ks = [i * step for i in range(count)], sorted(random.randint(0, 12) for _ in range(count))
    for column in (ids, ks):
        if random.random() < 0.5:
            random.shuffle(column)

    def cell(column):
        return "NULL" if column not in required and random.random() < 0.15 else literal(random, column)

    return ", ".join(f"({id}, {k}, {', '.join(map(cell, COLUMNS[2:]))})" for id, k in zip(ids, ks))


def edge_table(random, name):
    """Each column has a few extremes, none of them NULL, so that its range differs from seed to seed."""
    types = ["smallint", "integer", "integer", "bigint", "bigint"]
    limits = [{"smallint": 2**15, "integer": 2**31, "bigint": 2**63}[type] for type in types]
    pools = [random.sample([n for n in EDGES if -limit <= n < limit], 4) for limit in limits]
    rows = ", ".join(str((i, *(random.choice(pool) for pool in pools))) for i in range(12))
    columns = ", ".join(f"e{i} {type} NOT NULL" for i, type in enumerate(types))
    return f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns}); INSERT INTO {name} VALUES {rows};"


def script(random):
    """Some tables are derived, which lets Colonnade's plans rely on their contents."""
    lines = ["CREATE TYPE mood AS ENUM ('%s');" % "', '".join(MOODS)]
    for name, (count, step, has_keys) in TABLES.items():
        lines.append("«SET origin = '%s';¦»" % ("derived" if name in ("tens", "under") else "user"))
        required = [] if name in WRITTEN else random.sample(COLUMNS[2:], random.choice([0, 3, 8]))
        others = ", ".join(f"{c.sql} {c.type}{' NOT NULL' * (c in required)}" for c in COLUMNS[2:])
        key = "PRIMARY KEY" if has_keys else ""
        lines.append(f"CREATE TABLE {name} (id INTEGER {key}, k INTEGER NOT NULL, {others});")
        if count:
            lines.append(f"INSERT INTO {name} VALUES {rows(random, count, step, required)};")
        if has_keys:
            indexes = ["k"] + random.sample(INDEXES, random.choice([0, 2, 5]))
            lines += [f"CREATE INDEX ON {name} ({columns});" for columns in indexes]
    lines += ["«SET origin = 'derived';¦»", edge_table(random, "fixed_edges")]
    lines += ["«SET origin = 'user';¦»", edge_table(random, "edges")]
    return "\n".join(lines) + DEFINITIONS
