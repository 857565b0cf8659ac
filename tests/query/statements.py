"""Random queries and writes whose results, as bags of rows, are the same under any plan."""
from dataclasses import dataclass, replace

import schema
from expressions import COMPARISONS, Expressions, Scope, merged, reduced
from schema import Value


@dataclass
class Case:
    sql: str
    is_ordered: bool = False
    may_fail: bool = False  # and must then fail on both
    is_compared: bool = True


@dataclass
class Rows:
    """A query or an item of FROM. `identity` tells its rows apart, and `count` is roughly how many it has."""

    sql: str
    columns: list
    count: float
    identity: list = None
    is_lateral: bool = False


def listed(values):
    return ", ".join(value.sql for value in values)


class Statements(Expressions):
    def __init__(self, random):
        super().__init__(random)
        self.names = 0

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def families(self):
        return [self.family() for _ in range(self.pick(1, 2, 2, 3, 4))]

    def aliased(self, sql, columns, count, names=None, is_lateral=False):
        alias = self.name("r")
        names = names or [f"c{i}" for i in range(len(columns))]
        values = [Value(f"{alias}.{name}", c.type, c.bound, True) for name, c in zip(names, columns)]
        return Rows(f"{sql} AS {alias} ({', '.join(names)})", values, count, values, is_lateral)

    def table(self, budget, names=None):
        fitting = [name for name in names or schema.TABLES if schema.TABLES[name][0] <= max(budget, 5)]
        name = self.random.choices(fitting, [0.15 if name in ("none", "one") else 1 for name in fitting])[0]
        rows = self.aliased(name, schema.COLUMNS, schema.TABLES[name][0], [c.sql for c in schema.COLUMNS])
        return replace(rows, sql=rows.sql.split(" (")[0], identity=rows.columns[:1])

    def item(self, scope, left):
        """An item of FROM, which may be lateral to the columns `left`."""
        kind = self.pick(*["table"] * 9, *["query", "lateral", "cte"] * 2, "series", "array", "function", "view")
        beside = replace(scope, values=scope.values + left)
        if kind == "series":
            start, stop = (reduced(self.expression(replace(beside, depth=3), "integer", 1), 6) for _ in "ab")
            sql = f"generate_series({start.sql}::integer, {stop.sql}{self.pick('', '', ', 2', ', -1')})"
            return self.aliased(sql, [Value("", "bigint" if stop.type == "bigint" else "integer", 6)], 5, None, True)
        if kind == "array":
            sql = f"unnest(({self.expression(replace(beside, depth=3), 'integer[]', 1).sql})[:5]) WITH ORDINALITY"
            return self.aliased(sql, [Value("", "integer", 30000), Value("", "bigint", 5)], 5, None, True)
        if kind == "function":
            return self.aliased(f"near({self.leaf(beside, 'integer').sql})", schema.COLUMNS[:2], 5, None, True)
        if kind == "view":
            return self.aliased("totals", [schema.COLUMNS[1], Value("", "integer", 40)], 13)
        ctes = [cte for cte in scope.ctes if cte.count <= scope.budget]
        if kind == "cte" and ctes:
            cte = self.pick(*ctes)
            return self.aliased(cte.sql, cte.columns, cte.count)
        if kind in ("query", "lateral") and scope.depth < 3:
            query = self.query((beside if kind == "lateral" else scope).inner(), self.families())
            sql = f"{'LATERAL ' if kind == 'lateral' else ''}({query.sql})"
            return self.aliased(sql, query.columns, query.count, None, kind == "lateral")
        return self.table(scope.budget)

    def equality(self, left, right):
        family = self.pick("integer", self.family())
        sides = [[c for c in side if c.family == family] for side in (left, right)]
        if not all(sides):
            return None
        x, y = (self.pick(*side[:3], *side[:3], *side) for side in sides)
        return f"{x.sql} = {y.sql}" if self.chance(0.7) else f"{y.sql} = {x.sql}"

    def join(self, scope, left):
        count = max(left.count, 1)
        is_on_key = self.chance(0.35) and left.columns[0].family == "integer"
        inner = replace(scope, budget=scope.budget / count)
        if is_on_key:
            right = self.table(scope.budget)
        elif self.chance(0.1) and inner.budget > 100:
            right = self.join(inner, self.table(12))
            right = replace(right, sql=f"({right.sql})")
        else:
            right = self.item(inner, left.columns)
        count = count + right.count if is_on_key else count * max(right.count, 1)
        columns = left.columns + right.columns
        tests = [self.equality(left.columns, right.columns[:1] if is_on_key else right.columns)]
        tests = [test for test in tests if test and (is_on_key or self.chance(0.7))]
        if is_on_key and not tests:
            tests = [f"{left.columns[0].sql} = {right.columns[0].sql}"]
        kind = self.pick("JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
        if kind[0] in "RF" and (right.is_lateral or not tests):
            kind = "LEFT JOIN"
        if self.chance(0.12):
            tests.append(self.equality(left.columns, right.columns) or "true")
        if self.chance(0.4):
            tests.append(self.condition(replace(scope, values=scope.values + columns, budget=scope.budget / count)))
        if kind != "FULL JOIN" and tests and self.chance(0.05):
            tests[0] = tests[0].replace(" = ", " IS NOT DISTINCT FROM ", 1) if tests[0].count(" ") == 2 else tests[0]
        sql = f"{left.sql} {kind} {right.sql} ON {' AND '.join(tests) or 'true'}"
        return Rows(sql, columns, count, left.identity + right.identity)

    def using(self, scope):
        left, right = self.table(min(scope.budget, 40)), self.table(min(scope.budget, 40))
        keys = self.random.sample(schema.COLUMNS[:3], self.pick(1, 1, 2))
        kind = self.pick("JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
        others = [replace(self.pick(*side.columns)) for side in (left, right)]
        sql = f"(SELECT {listed(keys + others)} FROM {left.sql} {kind} {right.sql} USING ({listed(keys)}))"
        return self.aliased(sql, keys + others, left.count * right.count / 8 + 40)

    def from_clause(self, scope):
        rows = self.using(scope) if scope.budget > 300 and self.chance(0.04) else self.item(scope, [])
        for _ in range(self.pick(0, 0, 0, 1, 1, 2, 3) if scope.depth < 2 else self.pick(0, 0, 0, 1)):
            rows = self.join(scope, rows)
        if self.chance(0.1) and rows.count * 5 <= scope.budget:
            last = self.item(replace(scope, budget=scope.budget / max(rows.count, 1)), rows.columns)
            rows = Rows(f"{rows.sql}, {last.sql}", rows.columns + last.columns, rows.count * last.count,
                        rows.identity + last.identity)
        return rows

    def window(self, local, family, total_order):
        """Functions that depend on the order of peers all use `total_order`, which leaves no two rows tied."""
        plain = replace(local, depth=3)

        def key():
            return self.expression(plain, self.family(), self.pick(0, 0, 1)).sql

        partition = f"PARTITION BY {key()} " if self.chance(0.6) else ""
        peers = f"{partition}ORDER BY {key()}{self.direction()}"
        start = self.pick("UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW")
        end = self.pick("UNBOUNDED FOLLOWING", "1 FOLLOWING", "3 FOLLOWING", "CURRENT ROW")
        ends = self.pick(*[f"BETWEEN {start} AND {end}"] * 4, "BETWEEN 3 PRECEDING AND 1 PRECEDING",
                         "BETWEEN 1 FOLLOWING AND 2 FOLLOWING")
        number = reduced(self.leaf(plain, "integer"), 1000).sql
        rows_frame = f"({total_order} ROWS {ends})"
        if self.chance(0.5):
            return self.aggregate(local, family, self.pick(
                f"({partition})", f"({peers})", f"({total_order})", rows_frame, f"({peers} GROUPS {ends})",
                f"({partition}ORDER BY {number}{self.direction()} RANGE {ends})"))
        if family == "integer" and self.chance(0.6):
            return self.pick(Value(f"(row_number() OVER ({total_order}))", "bigint", 10**7),
                             Value(f"({self.pick('rank', 'dense_rank')}() OVER ({peers}))", "bigint", 10**7),
                             Value(f"(ntile({self.pick(1, 3, 7)}) OVER ({total_order}))", "integer", 7))
        x, fallback = self.expression(plain, family, 1), self.leaf(plain, family)
        return self.pick(
            merged(f"({self.pick('lag', 'lead')}({x.sql}) OVER ({total_order}))", x),
            merged(f"({self.pick('lag', 'lead')}({x.sql}, 2, {fallback.sql}) OVER ({total_order}))", x, fallback),
            merged(f"({self.pick('first_value', 'last_value')}({x.sql}) OVER {rows_frame})", x),
            merged(f"(nth_value({x.sql}, 2) OVER {rows_frame})", x))

    def filters(self, scope, rows, inside):
        tests = [self.condition(inside) for _ in range(self.pick(0, 0, 0, 0, 1, 1, 2))]
        if scope.values and self.chance(0.7):
            tests.append(self.equality(rows.columns, scope.values))
        tests = [test for test in tests if test]
        return f" WHERE {' AND '.join(tests)}" if tests else ""

    def select(self, scope, families, is_single=False):
        rows = self.from_clause(scope)
        local = replace(scope, values=rows.columns, budget=scope.budget / max(rows.count, 1))
        inside = replace(local, values=rows.columns * 2 + scope.values)
        sql = f" FROM {rows.sql}{self.filters(scope, rows, inside)}"
        count, identity, specials = rows.count, rows.identity, []
        if is_single or self.chance(0.25):
            keys = [self.expression(replace(local, depth=3), self.family(), self.pick(0, 0, 0, 1))
                    for _ in range(0 if is_single else self.pick(0, 1, 1, 1, 2, 3))]
            identity = [key for key in keys if any(column.sql in key.sql for column in rows.columns)]
            specials = [self.aggregate(local, family) for family in families]
            local = replace(local, values=identity + specials)
            inside = replace(inside, values=local.values + scope.values)
            sql += f" GROUP BY {listed(identity)}" if identity else ""
            sql += f" HAVING {self.condition(inside)}" if self.chance(0.2) else ""
            count = count if identity else 1
        if not is_single and identity and self.chance(0.15):
            partition = f"PARTITION BY {self.pick(*local.values).sql} " if self.chance(0.5) else ""
            keys = [self.pick(*local.values)] + identity
            order = partition + "ORDER BY " + ", ".join(key.sql + self.direction() for key in keys)
            specials = [self.window(local, family, order) for family in families]
            inside = replace(inside, values=inside.values + specials)
        outputs = [specials[i] if specials and (i == 0 or self.chance(0.6)) else self.expression(inside, family)
                   for i, family in enumerate(families)]
        if not is_single and self.chance(0.06):
            order = ", ".join(f"{i + 1}{self.direction()}" for i in range(len(outputs)))
            return Rows(f"(SELECT DISTINCT ON (1) {listed(outputs)}{sql} ORDER BY {order})", outputs, count)
        return Rows(f"SELECT {'DISTINCT ' if self.chance(0.1) else ''}{listed(outputs)}{sql}", outputs, count)

    def values(self, scope, families):
        rows = [[self.expression(replace(scope, depth=3), f, self.pick(0, 0, 1)) for f in families]
                for _ in range(self.pick(1, 2, 4))]
        sql = "VALUES " + ", ".join(f"({listed(row)})" for row in rows)
        return Rows(sql, [merged("", *column) for column in zip(*rows)], len(rows))

    def recursion(self, scope, name):
        seed = self.query(replace(scope.inner(), budget=min(scope.budget, 12)), ["integer"])
        step = self.table(5)
        n = Value("w.n", "bigint", 50, True)
        inside = replace(scope, values=scope.values + step.columns + [n, n, n], depth=3)
        following = reduced(self.expression(inside, "integer", 2), 50)
        sql = (f"SELECT (x % 50)::bigint, 0 FROM ({seed.sql}) AS seed (x) UNION {self.pick('', 'ALL ')}"
               f"SELECT {following.sql}::bigint, w.round + 1 FROM "
               + self.pick(f"{name} AS w, {step.sql}", f"{step.sql}, {name} AS w")
               + f" WHERE w.round < 2 AND {self.condition(inside)}")
        return f"{name} (n, round) AS ({sql})", Rows(name, [n, Value("", "integer", 2)], seed.count * 31)

    def with_clause(self, scope):
        parts, keyword = [], "WITH"
        for _ in range(self.pick(1, 1, 2)):
            name = self.name("cte")
            if self.chance(0.25) and scope.budget > 400:
                keyword = "WITH RECURSIVE"
                part, cte = self.recursion(scope, name)
            else:
                budget = min(scope.budget, self.pick(40, 3000))
                query = self.query(replace(scope.inner(), budget=budget), self.families())
                part = f"{name} AS {self.pick('', '', 'MATERIALIZED ', 'NOT MATERIALIZED ')}({query.sql})"
                cte = replace(query, sql=name)
            parts.append(part)
            scope = replace(scope, ctes=scope.ctes + [cte])
        return f"{keyword} {', '.join(parts)} ", scope

    def ordered(self, query, limit):
        order = self.random.sample(range(len(query.columns)), len(query.columns))
        keys = ", ".join(f"{i + 1}{self.direction()}" for i in order)
        needs_wrapping = query.sql[0] != "S" or query.sql.rsplit(")", 1)[-1].count("ORDER BY")
        sql = f"SELECT * FROM ({query.sql}) AS {self.name('r')}" if needs_wrapping else query.sql
        return replace(query, sql=f"{sql} ORDER BY {keys}{limit}")

    def query(self, scope, families):
        prefix = ""
        if scope.depth < 2 and self.chance(0.15):
            prefix, scope = self.with_clause(scope)
        if scope.depth < 3 and self.chance(0.12):
            arms = [self.query(scope.inner(), families) for _ in range(self.pick(2, 2, 3))]

            def operator():
                return f" {self.pick('UNION', 'UNION', 'INTERSECT', 'EXCEPT')}{self.pick('', ' ALL')} "

            sql = f"({arms[0].sql})" + "".join(f"{operator()}({arm.sql})" for arm in arms[1:])
            columns = [merged("", *column) for column in zip(*(arm.columns for arm in arms))]
            query = Rows(sql, columns, sum(arm.count for arm in arms))
        else:
            query = self.values(scope, families) if self.chance(0.05) else self.select(scope, families)
        if self.chance(0.12):
            cut = self.pick(" LIMIT 0", " LIMIT 1", " LIMIT 3", " LIMIT 2 OFFSET 1", " OFFSET 2", " LIMIT 1024")
            query = self.ordered(query, cut)
        return replace(query, sql=prefix + query.sql)

    def subquery(self, scope, family):
        if family == "boolean" and self.chance(0.9):
            families = [self.family() for _ in range(self.pick(1, 1, 1, 2))]
            query, no = self.query(scope, families), self.pick("", "NOT ")
            left = f"({listed([self.leaf(scope, family) for family in families])})"
            quantified = f"{self.pick(*COMPARISONS)} {self.pick('ANY', 'ALL')}"
            test = self.pick(f"{no}EXISTS", f"{no}EXISTS", f"{left} {no}IN", f"{left} {no}IN", f"{left} {quantified}")
            return Value(f"({test} ({query.sql}))", family)
        if family == "integer[]" and self.chance(0.5):
            rows = f"SELECT (e % 30000)::integer FROM ({self.query(scope, ['integer']).sql}) AS elements (e)"
            return Value(f"(ARRAY({rows} ORDER BY 1{self.direction()} LIMIT 5))", family)
        if self.chance(0.3):
            table = self.table(scope.budget * 50)
            value = self.expression(replace(scope, values=table.columns + scope.values), family, 1)
            key = f"{table.columns[0].sql} = {self.leaf(scope, 'integer').sql}"
            query = Rows(f"SELECT {value.sql} FROM {table.sql} WHERE {key}", [value], 1)
        elif self.chance(0.6):
            query = self.select(scope, [family], is_single=True)
        else:
            query = self.ordered(self.query(scope, [family]), " LIMIT 1")
        return merged(f"({query.sql})", query.columns[0])

    def stored(self, scope, column):
        value = self.expression(scope, column.family)
        value = reduced(value, column.bound) if column.bound else value
        return f"coalesce(abs({value.sql}), 0)" if column.sql == "k" else value.sql

    def change(self, target):
        other = self.table(40)
        own = Scope(target.columns, 40000 / max(target.count, 1), 1)
        both = replace(own, values=target.columns + other.columns)
        changed = self.random.sample(schema.COLUMNS[1:], self.pick(1, 2, 3))

        def assign(scope):
            return ", ".join(f"{c.sql} = {self.stored(scope, c)}" for c in changed)

        link = f"{self.pick(*target.columns[:3]).sql} = {other.columns[0].sql} AND {self.condition(both)}"
        source = Scope(other.columns, 1000, 1)
        insert = (f"INSERT INTO {target.sql} (id, k, a, t) SELECT {other.columns[0].sql} + {self.pick(0, 3)}, "
                  f"{', '.join(self.stored(source, schema.COLUMNS[i]) for i in (1, 2, 7))} "
                  f"FROM {other.sql} WHERE {self.condition(source)}")
        excluded = [Value(f"excluded.{c.sql}", c.type, c.bound, True) for c in schema.COLUMNS]
        upsert = replace(own, values=target.columns + excluded)
        return self.pick(
            lambda: f"UPDATE {target.sql} SET {assign(own)} WHERE {self.condition(own)}",
            lambda: f"UPDATE {target.sql} SET {assign(both)} FROM {other.sql} WHERE {link}",
            lambda: f"DELETE FROM {target.sql} WHERE {self.condition(own)}",
            lambda: f"DELETE FROM {target.sql} USING {other.sql} WHERE {link}",
            lambda: f"{insert} ON CONFLICT DO NOTHING",
            lambda: f"{insert} ON CONFLICT (id) DO UPDATE SET {assign(upsert)} WHERE {self.condition(upsert)}",
        )()

    def write(self):
        """A write, and queries that show what it left in the table and its index."""
        target = self.table(3000, schema.WRITTEN)
        sql, name = self.change(target), target.sql.split()[0]
        returned = listed(self.random.sample(target.columns, 2))
        return (f"BEGIN;\n{sql} RETURNING {returned};\nSELECT * FROM {name};\n"
                f"SELECT x.id, n FROM generate_series(0, 3) AS n JOIN {name} AS x ON x.k = n;\nROLLBACK")

    def repetition(self):
        """One plan, run again and again with other arguments while its tables change."""
        parameters = [Value("p", "integer", 12, True), Value("q", "text", 0, True)]
        query = self.query(Scope(parameters, 4000), self.families())
        values = self.aliased(f"({query.sql})", query.columns, 0)
        cells = ", ".join(f"quote_literal({c.sql}{' + 0' if c.type == 'float8' else ''})" for c in values.columns)
        steps = [f"CREATE PROCEDURE note(round INTEGER, p INTEGER, q TEXT) LANGUAGE plpgsql AS $$ BEGIN "
                 f"INSERT INTO log SELECT concat_ws(' ', round, {cells}) FROM {values.sql}; END $$"]
        read = [name for name in schema.WRITTEN if f"{name} AS" in query.sql] or ["few"]
        arguments = "1, 'a'"
        for number in range(6):
            if self.chance(0.4):
                arguments = f"{self.pick(0, 1, 2, 12, 'NULL')}, {self.constant('text').sql}"
            steps.append(f"CALL note({number}, {arguments})")
            name = self.pick(*read)
            steps += self.pick([], [f"DELETE FROM {name}"], *[[self.change(self.table(3000, [name]))]] * 4,
                               [f"INSERT INTO {name} SELECT * FROM under WHERE id < 60 ON CONFLICT DO NOTHING"])
        return ";\n".join(["BEGIN", *steps, "SELECT * FROM log", "ROLLBACK"])

    def arithmetic_at_edges(self):
        """Every part is a column, since an error that cannot affect the result need not be raised."""
        parts = []
        self.unbounded(self.pick(1, 2, 2, 3), parts)
        rows = self.pick("", f" WHERE id = {self.random.randrange(12)}", f" WHERE id % 6 = {self.random.randrange(6)}")
        return f"SELECT {', '.join(parts)} FROM {self.pick('edges', 'fixed_edges')}{rows}"

    def decimals(self):
        parts = []
        self.unrounded(self.pick(1, 2, 3), parts)
        return f"SELECT {', '.join(parts)}"

    def case(self):
        self.names = 0
        if self.chance(0.08):
            return Case(self.write())
        if self.chance(0.06):
            return Case(self.repetition())
        if self.chance(0.12):
            return Case(self.arithmetic_at_edges(), may_fail=True)
        if self.chance(0.06):
            return Case(self.decimals(), may_fail=True)
        query = self.query(Scope(), self.families())
        return Case(self.ordered(query, "").sql, is_ordered=True) if self.chance(0.15) else Case(query.sql)
