-- Doom's arithmetic. Lengths are 16.16 fixed point in 32 bits, and a full turn is 2^32.

CREATE FUNCTION clamp(v INTEGER, low INTEGER, high INTEGER) RETURNS INTEGER RETURN least(greatest(v, low), high);
CREATE FUNCTION clamp(v BIGINT, low BIGINT, high BIGINT) RETURNS BIGINT RETURN least(greatest(v, low), high);

-- The low 32 bits, without and with a sign. Angles wrap around, and so does anything that overflows in Doom.
CREATE FUNCTION wrap(v BIGINT) RETURNS BIGINT RETURN v & 0xFFFFFFFF;
CREATE FUNCTION wrap_signed(v BIGINT) RETURNS INTEGER RETURN (((v + 0x80000000) & 0xFFFFFFFF) - 0x80000000)::INTEGER;

-- Sums and differences of coordinates, which may be further apart than 32 bits reach.
CREATE FUNCTION plus(a BIGINT, b BIGINT) RETURNS INTEGER RETURN wrap_signed(a + b);
CREATE FUNCTION minus(a BIGINT, b BIGINT) RETURNS INTEGER RETURN wrap_signed(a - b);

CREATE FUNCTION fixed(units INTEGER) RETURNS INTEGER RETURN units * 65536;
CREATE FUNCTION seconds_as_tics(amount INTEGER) RETURNS INTEGER RETURN amount * 35;
CREATE FUNCTION lowest_fixed() RETURNS INTEGER RETURN -2147483647;
CREATE FUNCTION highest_fixed() RETURNS INTEGER RETURN 2147483647;

-- Doom: FixedMul.
CREATE FUNCTION fixed_mul(a BIGINT, b BIGINT) RETURNS INTEGER RETURN wrap_signed((a * b) >> 16);

-- A quotient of 2^14 or more saturates, and so does division by zero. Doom: FixedDiv.
CREATE FUNCTION fixed_div(a BIGINT, b BIGINT) RETURNS INTEGER
RETURN CASE WHEN (abs(a) >> 14) < abs(b) THEN wrap_signed(a * 65536 / b)
            WHEN (a # b) < 0 THEN lowest_fixed()
            ELSE highest_fixed() END;

-- Whether two coordinates are less than `reach` apart.
CREATE FUNCTION are_within(a INTEGER, b INTEGER, reach INTEGER) RETURNS BOOLEAN
RETURN minus(a, b) < reach AND minus(b, a) < reach;

-- The half side of the smallest square around one point that holds the other.
CREATE FUNCTION square_distance(from_x INTEGER, from_y INTEGER, to_x INTEGER, to_y INTEGER) RETURNS INTEGER
RETURN greatest(minus(to_x, from_x), minus(from_x, to_x), minus(to_y, from_y), minus(from_y, to_y));

-- A distance without a square root: the longer leg plus half the shorter, which is at most 12% too long.
-- Doom: P_AproxDistance.
CREATE FUNCTION rough_distance(dx BIGINT, dy BIGINT) RETURNS INTEGER
RETURN least(abs(dx) + abs(dy) - (least(abs(dx), abs(dy)) >> 1), highest_fixed());

CREATE FUNCTION rough_distance(from_x INTEGER, from_y INTEGER, to_x INTEGER, to_y INTEGER) RETURNS INTEGER
RETURN rough_distance(minus(to_x, from_x), minus(to_y, from_y));

-- Whether the point (dx, dy) lies left of a line through the origin, whose direction is in whole units. A line's front
-- is its right. Doom: P_PointOnLineSide.
CREATE FUNCTION is_left(dx INTEGER, dy INTEGER, line_dx INTEGER, line_dy INTEGER) RETURNS BOOLEAN
RETURN CASE WHEN line_dx = 0 THEN (dx <= 0) = (line_dy > 0)
            WHEN line_dy = 0 THEN (dy <= 0) = (line_dx < 0)
            ELSE fixed_mul(dy, line_dx) >= fixed_mul(dx, line_dy) END;
