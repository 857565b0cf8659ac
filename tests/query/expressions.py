"""Random typed expressions that cannot fail, whatever the order of evaluation.

Floats stay multiples of a quarter, so that sums are exact. Decimals keep two digits after the point, since of 1.5 and
1.50 either may stand for a group. «ours¦theirs» marks where the dialects differ.
"""
from dataclasses import dataclass, field, replace

import schema
from schema import LIMITS, Value

FAMILIES = ["integer"] * 7 + ["boolean", "text", "float8", "mood", "numeric", "timestamptz", "integer[]"]
COMPARISONS = ["=", "=", "<>", "<", "<=", ">", ">="]


@dataclass
class Scope:
    """What an expression may read. `budget` is how many rows a subquery in it may work through."""

    values: list = field(default_factory=list)
    budget: float = 40000
    depth: int = 0
    ctes: list = field(default_factory=list)

    def inner(self):
        return replace(self, values=[v for v in self.values if v.is_column], depth=self.depth + 1)


def widest(*values):
    return max((v.type for v in values), key=lambda type: LIMITS.get(type, 0))


def merged(sql, *values):
    return Value(sql, widest(*values), max(v.bound for v in values))


def reduced(value, bound):
    """The value, or its remainder if it may exceed `bound`."""
    if value.bound <= bound:
        return value
    if value.type == "float8":
        return Value(f"least(greatest({value.sql}, -{bound}), {bound})", "float8", bound)
    return Value(f"({value.sql} % {bound})", widest(value, Value("", "integer" if bound < 2**31 else "bigint")), bound)


def widened(value, other, bound):
    """The left operand, as a BIGINT if a result of `bound` needs that."""
    if bound <= LIMITS[widest(value, other)]:
        return value
    return Value(f"{value.sql}::bigint", "bigint", value.bound)


class Expressions:
    """The subclass gives `subquery`."""

    def __init__(self, random):
        self.random = random

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def family(self):
        return self.random.choice(FAMILIES)

    def constant(self, family):
        if family == "integer":
            number = self.pick(0, 1, 2, 3, 5, -1, -7, 12, 255, 65536) if self.chance(0.9) else 2**33 + 5
            value = Value(f"({number})", "integer" if number < 2**31 else "bigint", abs(number))
        else:
            value = Value(f"({schema.literal(self.random, Value('', family, 9))})::{family}", family, 9)
        return Value(f"NULL::{value.type}", value.type) if self.chance(0.07) else value

    def leaf(self, scope, family):
        suitable = [v for v in scope.values if v.family == family]
        return self.random.choice(suitable) if suitable and self.chance(0.85) else self.constant(family)

    def expression(self, scope, family, size=None):
        size = self.pick(0, 0, 1, 1, 2, 3) if size is None else size
        if size <= 0:
            return self.leaf(scope, family)
        if scope.depth < 3 and scope.budget >= 5 and self.chance(0.09):
            return self.subquery(scope.inner(), family)

        def part(of=family):
            return self.expression(scope, of, size - self.pick(1, 1, 2))

        if self.chance(0.2):
            return self.choice(part)
        if family == "integer":
            return self.pick(self.arithmetic, self.arithmetic, self.bits, self.conversion)(part, scope)
        if family == "boolean":
            return Value(f"({self.predicate(part)})", family)
        if family == "text":
            return Value(f"({self.text(part)})", family)
        if family in ("numeric", "timestamptz", "integer[]"):
            make = {"numeric": self.decimal, "timestamptz": self.time, "integer[]": self.array}[family]
            return Value(f"({make(part)})", family)
        return self.real(part) if family == "float8" else part()

    def condition(self, scope):
        if scope.depth < 3 and scope.budget >= 5 and self.chance(0.2):
            return self.subquery(scope.inner(), "boolean").sql
        return self.expression(scope, "boolean", self.pick(1, 1, 2, 3)).sql

    def choice(self, part):
        x, y, z = part(), part(), part()
        test, number = lambda: part("boolean").sql, lambda: part("integer").sql
        return self.pick(
            lambda: merged(f"CASE WHEN {test()} THEN {x.sql} ELSE {y.sql} END", x, y),
            lambda: merged(f"CASE WHEN {test()} THEN {x.sql} WHEN {test()} THEN {y.sql} END", x, y),
            lambda: merged(f"CASE {number()} WHEN 1 THEN {x.sql} WHEN {number()} THEN {y.sql} ELSE {z.sql} END",
                           x, y, z),
            lambda: merged(f"{self.pick('coalesce', 'least', 'greatest')}({x.sql}, {y.sql})", x, y),
            lambda: merged(f"{self.pick('coalesce', 'least', 'greatest')}({x.sql}, {y.sql}, {z.sql})", x, y, z),
            lambda: merged(f"nullif({x.sql}, {y.sql})", x),
        )()

    def arithmetic(self, part, scope):
        x, y, op = part(), part(), self.pick("+", "-", "*", "/", "%", "negate", "abs")
        if op in ("negate", "abs"):
            return merged(f"(- {x.sql})" if op == "negate" else f"abs({x.sql})", x)
        if op in "/%":
            if self.chance(0.4):
                divisor = self.pick(1, 2, 3, 7, 8, -4, 1000, 65536)
                return Value(f"({x.sql} {op} {divisor})", widest(x, Value("", "integer")), x.bound)
            guarded = self.pick(f"({x.sql} {op} nullif({y.sql}, 0))",
                                f"CASE WHEN {y.sql} <> 0 THEN {x.sql} {op} {y.sql} END" if y.is_column else None)
            return Value(guarded or f"({x.sql} {op} nullif({y.sql}, 0))", widest(x, y), x.bound)
        x, y = (reduced(v, 2**31 - 1 if op == "*" else 2**60) for v in (x, y))
        bound = x.bound * y.bound if op == "*" else x.bound + y.bound
        x = widened(x, y, bound)
        return Value(f"({x.sql} {op} {y.sql})", widest(x, y), bound)

    def bits(self, part, scope):
        x, y = reduced(part(), 2**40), reduced(part(), 2**40)
        op = self.pick("&", "|", "#", "<<", ">>", "~", "wrap", "fixed")
        if op == "wrap":
            return Value(f"((({x.sql}::bigint + 2147483648) & 4294967295) - 2147483648)", "bigint", 2**31)
        if op == "fixed":
            x, y = reduced(x, 2**31 - 1), reduced(y, 2**31 - 1)
            return Value(f"(({x.sql}::bigint * {y.sql}) >> 16)", "bigint", (x.bound * y.bound >> 16) + 1)
        if op == ">>":
            return merged(f"({x.sql} >> {self.pick(0, 1, 4, 15, f'({y.sql} & 7)::integer')})", x)
        bound = {"<<": x.bound << 7, "~": x.bound + 1}.get(op, 2 * max(x.bound, y.bound) + 1)
        x = widened(x, x, bound)
        if op == "<<":
            return Value(f"({x.sql} << {self.pick(0, 3, 7, f'({y.sql} & 7)::integer')})", x.type, bound)
        if op == "~":
            return Value(f"(~ {x.sql})", x.type, bound)
        return Value(f"({x.sql} {op} {y.sql})", widest(x, y), bound)

    def conversion(self, part, scope):
        x, real = part(), reduced(part("float8"), 10**6)
        small = reduced(x, 30000)
        type = self.pick(*LIMITS)
        calls = [Value(f"look_up({x.sql})", "integer", 20), Value(f"tally({x.sql})", "bigint", 5),
                 Value(f"first_over({x.sql})", "integer", 40)] if scope.budget >= 10 else []
        return self.pick(
            Value(f"{small.sql}::{type}", type, small.bound),
            Value(f"{part('boolean').sql}::integer", "integer", 1),
            Value(f"length({part('text').sql})", "integer", 10**6),
            Value(f"{real.sql}::integer", "integer", real.bound + 1),
            Value(f"clamp({x.sql}, -3, {small.sql})", "bigint", max(x.bound, 3)),
            Value(f"({part('numeric').sql} % 1000)::{type}", type, 1000),
            Value(f"({part('integer[]').sql})[{reduced(x, 4).sql}]", "integer", 30000),
            Value(f"cardinality({part('integer[]').sql})", "integer", 10**7),
            *calls)

    def decimal(self, part):
        x, y = part().sql, part(self.pick("numeric", "integer")).sql
        field = self.pick("year", "month", "day", "hour", "second", "week", "dow", "doy", "epoch")
        return "round(%s, 2)" % self.pick(
            f"{x} {self.pick(*'+-*')} {y}", f"{y} {self.pick(*'+-*')} {x}", f"{x} {self.pick(*'/%')} nullif({y}, 0)",
            f"{self.pick('abs', 'floor', 'ceil', 'round', 'trunc', 'sign', '-')}({x})", f"sqrt(abs({x}))",
            f"{part('float8').sql}::numeric", f"extract({field} FROM {part('timestamptz').sql})")

    def time(self, part):
        unit = self.pick("second", "hour", "day", "week", "month", "quarter", "year")
        return self.pick(f"date_trunc('{unit}', {part().sql})", f"to_timestamp({reduced(part('integer'), 2**31).sql})",
                         f"{part().sql}::text::timestamptz")

    def array(self, part):
        x, n = part().sql, f"{reduced(part('integer'), 30000).sql}::integer"
        return self.pick(
            f"ARRAY[{n}]", f"ARRAY[1, {n}, NULL]", f"{x} || {part().sql}", f"{x} || {n}", f"array_remove({x}, {n})",
            f"({x})[{n} % 3:2]", f"string_to_array(array_to_string({x}, '/'), '/')::integer[]")

    def real(self, part):
        x, y, n = reduced(part(), 10**6), reduced(part(), 10**6), reduced(part("integer"), 100)
        return self.pick(
            Value(f"({x.sql} {self.pick('+', '-')} {y.sql})", "float8", x.bound + y.bound),
            Value(f"({x.sql} * {n.sql})", "float8", x.bound * n.bound),
            Value(f"{n.sql}::float8", "float8", n.bound),
            Value(f"{self.pick('abs', 'floor', 'ceil', 'round', 'trunc', 'sign')}({x.sql})", "float8", x.bound + 1))

    def text(self, part):
        x = part().sql
        return self.pick(
            lambda: f"{x} || {part(self.pick('text', 'integer')).sql}",
            lambda: f"{part(self.pick('integer', 'boolean', 'mood')).sql}::text",
            lambda: f"substr({x}, {reduced(part('integer'), 4).sql}::integer, 2)",
            lambda: f"concat({x}, {part(self.pick('integer', 'boolean', 'text')).sql})",
            lambda: f"concat_ws('-', {x}, {part().sql})",
            lambda: f"replace({x}, 'a', {part().sql})",
            lambda: f"reverse({x})",
            lambda: f"{part(self.pick('numeric', 'timestamptz', 'integer[]')).sql}::text",
            lambda: f"regexp_replace({x}, '{self.pick('a', '[a-c]+', '(.)(b|$)', 'b*')}', '<\\1>', 'gi')",
        )()

    def predicate(self, part):
        family = self.family()

        def operand():
            return part("integer" if family in ("float8", "numeric") and self.chance(0.3) else family)

        x, op, no = operand().sql, self.pick(*COMPARISONS), self.pick("", "NOT ")

        def several(make, count):
            return ", ".join(make() for _ in range(count))

        return self.pick(
            lambda: f"{x} {op} {operand().sql}",
            lambda: f"{x} {op} {operand().sql}",
            lambda: f"{x} {op} {operand().sql}",
            lambda: f"{part().sql} AND {part().sql}",
            lambda: f"{part().sql} OR {part().sql}",
            lambda: f"NOT {part().sql}",
            lambda: f"{x} IS {no}NULL",
            lambda: f"{part().sql} IS {no}{self.pick('TRUE', 'FALSE')}",
            lambda: f"{x} IS {no}DISTINCT FROM {operand().sql}",
            lambda: f"{x} {no}BETWEEN {operand().sql} AND {operand().sql}",
            lambda: f"{x} {no}IN ({several(lambda: operand().sql, self.pick(1, 2, 4))})",
            lambda: f"{x} {no}IN ({several(lambda: self.constant(family).sql, self.pick(3, 3, 34))})",
            lambda: f"({x}, {part('integer').sql}) {op} ({operand().sql}, {part('integer').sql})",
            # Without coalesce, PostgreSQL 15 takes NULL = ANY ('{}') for NULL when it simplifies outer joins.
            lambda: f"coalesce({part('integer').sql} {op} {self.pick('ANY', 'ALL')} "
                    f"(({part('integer[]').sql})::integer[]), NULL)",
            lambda: f"{part('integer[]').sql} {self.pick('@>', '<@', '&&')} {part('integer[]').sql}",
            lambda: f"{part('text').sql} {no}LIKE '{self.pick('a%', '_', '%b%', 'a_c')}'",
        )()

    def unbounded(self, size, parts):
        """The one kind that may overflow or divide by zero. It reads the edge tables, and lists its parts."""
        if size <= 0:
            return f"e{self.random.randrange(5)}" if self.chance(0.65) else f"({self.pick(*schema.EDGES[:-1])})"
        x, y = self.unbounded(size - 1, parts), self.unbounded(size - self.pick(1, 2, 3), parts)
        parts.append(self.pick(
            *[f"({x}{self.pick('', '::bigint')} {op} {y})" for op in "++--**/%&&|#"],
            f"({x} >> {self.pick(1, 15, 16, 31, 32, 33, 63)})", f"({x} << {self.pick(1, 15, 16, 31, 32, 33, 63)})",
            f"({x} {self.pick('<<', '>>')} ({y} & 63)::integer)", f"({x} & {self.pick(255, 65535, 4294967295)})",
            f"({x}::bigint + 2147483648)", f"(({x} & 4294967295) - 2147483648)::integer",
            f"{self.pick('abs', '-', '~')}({x})".join("()"), f"{x}::{self.pick(*LIMITS)}", f"{x}::float8::bigint",
            f"{self.pick('least', 'greatest')}({x}, {y})", f"({x} {self.pick(*COMPARISONS)} {y})::integer"))
        return parts[-1]

    def unrounded(self, size, parts):
        """Decimals of any size and scale, whose every digit must agree. It lists its parts."""
        if size <= 0:
            digits = "".join(self.random.choices(self.pick("0123456789", "09", "05"), k=self.pick(1, 2, 4, 9, 30)))
            return f"({self.pick('', '-')}{digits}e{self.random.randint(-len(digits) - 6, 3)})"
        x, y = self.unrounded(size - 1, parts), self.unrounded(size - self.pick(1, 2), parts)
        parts.append(self.pick(
            *[f"({x} {op} {y})" for op in "+-**///%"], f"div({x}, {y})", f"sqrt(abs({x}))", f"({x} ^ 2)",
            f"{self.pick('round', 'trunc')}({x}, {self.random.randint(-9, 9)})", f"{self.pick('floor', 'ceil')}({x})",
            f"{x}::numeric(12, 3)", f"{x}::bigint::numeric", f"{x}::float8::numeric", f"({x} < {y})::integer::numeric"))
        return parts[-1]

    def direction(self):
        return self.pick("", "", " DESC") + self.pick("", "", "", " NULLS FIRST", " NULLS LAST")

    def aggregate(self, local, family, over=None):
        """`local` has the query's own columns, which make the aggregate its own. `over` is a window."""

        def argument(of):
            return self.expression(replace(local, depth=3), of, self.pick(0, 0, 1, 2))

        distinct = "DISTINCT " if not over and self.chance(0.15) else ""
        tail = f" FILTER (WHERE {argument('boolean').sql})" if self.chance(0.15) else ""
        tail += f" OVER {over}" if over else ""
        x = argument(family)
        if family == "boolean":
            return Value(f"({self.pick('bool_and', 'bool_or')}({x.sql}){tail})", family)
        if family == "text" and not over and self.chance(0.4):
            return Value(f"md5(string_agg({distinct}{x.sql}, ',' ORDER BY {x.sql}{self.direction()}){tail})", family)
        if family == "integer[]" and not over and self.chance(0.6):
            x = f"{reduced(argument('integer'), 30000).sql}::integer"
            return Value(f"((array_agg({distinct}{x} ORDER BY {x}{self.direction()}){tail})[:5])", family)
        if family == "numeric" and self.chance(0.7):
            name = self.pick("sum", "sum", "avg", "avg", "variance", "stddev_pop")
            x = self.pick(x, argument("integer"))
            return Value(f"round(({name}({distinct}{x.sql}){tail}), 2)", family)
        if family == "float8" and not over and self.chance(0.2):
            order = f"WITHIN GROUP (ORDER BY {x.sql}{self.direction()})"
            return merged(f"floor(percentile_cont({self.pick(0, 0.25, 0.5, 1)}) {order}{tail})", x)
        if not tail and family != "integer[]" and "«" not in x.sql and self.chance(0.1):
            name, order = self.pick(("arg_min", ""), ("arg_max", " DESC"))
            theirs = f"(array_agg({x.sql} ORDER BY {x.sql}{order} NULLS LAST))[1]"
            return merged(f"«{name}({x.sql}, {x.sql})¦{theirs}»", x)
        extreme = merged(f"({self.pick('min', 'max')}({distinct}{x.sql}){tail})", x)
        if family not in ("integer", "float8"):
            return extreme
        x = reduced(x, 2**31 if family == "integer" else 10**6)
        type = "bigint" if family == "integer" else family
        total = Value(f"(sum({distinct}{x.sql}){tail})::{type}", type, x.bound * 10**7)
        if family == "float8":
            return self.pick(extreme, total)
        small = reduced(x, 1000)
        return self.pick(
            extreme, total, total,
            Value(f"(count(*){tail})", "bigint", 10**7),
            Value(f"(count({distinct}{argument(self.family()).sql}){tail})", "bigint", 10**7),
            Value(f"floor((avg({distinct}{small.sql}){tail})::float8 * 8)::integer", "integer", 8008),
            Value(f"({self.pick('bit_and', 'bit_or', 'bit_xor')}({small.sql}::integer){tail})", "integer", 2048))
