#!/usr/bin/env python3
"""Statements that are huge or deep get an answer or name a limit, and the session lives on: limits.py COLONNADE."""
import subprocess
import sys


def nested(template, core, depth):
    before, after = template.split("@")
    return before * depth + core + after * depth


def chain(first, following, count, separator=";"):
    return separator.join([first] + [following.format(n=n, m=n - 1) for n in range(1, count + 1)])


def listed(template, count, separator=", "):
    return separator.join(template.format(n=n) for n in range(count))


def functions(body, count):
    definitions = chain("CREATE FUNCTION f0(x INTEGER) RETURNS INTEGER RETURN x",
                        "CREATE FUNCTION f{n}(x INTEGER) RETURNS INTEGER RETURN " + body, count)
    return f"{definitions}; SELECT f{count}(a) FROM t"


def ctes(body, count):
    return "WITH " + chain("c0 AS (SELECT a FROM t)", "c{n} AS " + body, count, ", ") + f" SELECT max(a) FROM c{count}"


# Each is a script over a table t whose only value is 1, and what it must print.
CASES = {
    "deep sum": (f"SELECT {nested('(1 + @)', 'a', 900)} FROM t", "901"),
    "too deep a sum": (f"SELECT {nested('(1 + @)', 'a', 100000)} FROM t", "error: "),
    "deep subqueries": (f"SELECT {nested('(SELECT @ FROM t)', 'a', 200)}", "1"),
    "deep FROM": (nested("SELECT a FROM (@) AS s", "SELECT a FROM t", 300), "1"),
    "deep NOT IN": (f"SELECT {nested('(SELECT a FROM t WHERE a NOT IN (SELECT @))', '2', 40)}", "expands to more than"),
    "deep arguments": (f"CREATE FUNCTION f(x INTEGER) RETURNS INTEGER RETURN {nested('(@ # 1)', 'x', 500)};"
                       f"SELECT {nested('f(@)', 'a', 500)} FROM t", "expands to more than"),
    "doubling arguments": ("CREATE FUNCTION f(x INTEGER) RETURNS INTEGER RETURN x * x;"
                           f"SELECT {nested('f(@)', 'a', 200)} FROM t", "1"),
    "doubling conditions": ("CREATE FUNCTION f(x BOOLEAN) RETURNS BOOLEAN RETURN x AND x;"
                            f"SELECT a FROM t WHERE {nested('f(@)', 'a > 0', 200)}", "1"),
    "doubling subqueries": ("CREATE FUNCTION f(x INTEGER) RETURNS INTEGER "
                            "RETURN (SELECT max(a * x * x) FROM t WHERE a <= x);"
                            f"SELECT {nested('f(@)', 'a', 100)} FROM t", "1"),
    "doubling calls": (functions("f{m}(x) * f{m}(x)", 100), "1"),
    "exploding calls": (functions("f{m}(x * 2) + f{m}(x * 2 + 1)", 19), "expands to more than"),
    "doubling aliases": ("SELECT max(x100) FROM (SELECT " + chain("a AS x0", "x{m} * x{m} AS x{n}", 100, ", ")
                         + " FROM t) AS s", "1"),
    "long CTE chain": (ctes("(SELECT a * a AS a FROM c{m})", 300), "1"),
    "doubling CTEs": (ctes("(SELECT x.a FROM c{m} AS x, c{m} AS y)", 100), "1"),
    "exploding CTEs": (ctes("NOT MATERIALIZED (SELECT x.a FROM c{m} AS x, c{m} AS y)", 100), "expands to more than"),
    "too many CTEs": (ctes("(SELECT 1 AS a)", 50000), "at most 1000 CTEs"),
    "many full joins": ("SELECT a FROM t " + listed("FULL JOIN t AS t{n} USING (a)", 30, " "), "1"),
    "too many tables": ("SELECT 1 FROM " + listed("t AS t{n}", 50000), "at most 128 tables"),
    "too many columns": ("SELECT " + listed("{n}", 50000), "at most 1664 columns"),
    "too many aggregates": ("SELECT a FROM t GROUP BY a HAVING " + listed("max({n}) > 0", 50000, " OR "),
                            "at most 1000 aggregates"),
    "long IN": (f"SELECT a FROM t WHERE a IN ({listed('{n}', 100000)})", "1"),
    "long OR": (f"SELECT a FROM t WHERE {listed('a = {n}', 20000, ' OR ')}", "1"),
    "long VALUES": (f"SELECT count(x) FROM (VALUES {listed('({n})', 100000)}) AS v (x)", "100000"),
    "long UNION": (f"SELECT count(*) FROM ({listed('SELECT {n}', 5000, ' UNION ')}) AS u", "5000"),
    "long EXCEPT": (listed("SELECT {n}", 5000, " EXCEPT "), "expands to more than"),
}


def main(colonnade):
    failures = 0
    for name, (sql, expected) in CASES.items():
        script = f"CREATE TABLE t (a INTEGER); INSERT INTO t VALUES (1); {sql}; SELECT 'alive';"
        try:
            output = subprocess.run([colonnade, "sql", "--bare", "--csv", "-t", "-f", "/dev/stdin"],
                                    input=script, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                    timeout=60).stdout
        except subprocess.TimeoutExpired:
            output = "no answer"
        first = output.split("\n")[0]
        if not output.endswith("alive\n") or not (first == expected if expected.isdigit() else expected in first):
            print(f"{name}: expected {expected}, got {output[:200]!r}")
            failures += 1
    print(f"{len(CASES) - failures} of {len(CASES)} cases are right")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
