-- Doom's trigonometric tables, with 8,192 slots a turn. They were computed in single precision, from a value
-- of pi that is wrong in its tenth digit, and every angle in the game depends on both.

CREATE FUNCTION deg(degrees BIGINT) RETURNS BIGINT RETURN degrees * 4294967296 / 360;

CREATE FUNCTION table_pi() RETURNS DOUBLE PRECISION RETURN 3.141592657;
CREATE FUNCTION single(v DOUBLE PRECISION) RETURNS DOUBLE PRECISION RETURN v::REAL::DOUBLE PRECISION;
CREATE FUNCTION slot_radians(slot INTEGER) RETURNS DOUBLE PRECISION
RETURN single((slot + 0.5::DOUBLE PRECISION) * 2 * table_pi() / 8192);

-- A turn and a quarter, so that it holds the cosines too.
CREATE TABLE sines (slot INTEGER PRIMARY KEY, entry INTEGER NOT NULL);
INSERT INTO sines
SELECT slot, trunc(65536 * sin(slot_radians(slot)))::INTEGER
FROM generate_series(0, 10239) AS slots (slot);

-- From -90 to 90 degrees.
CREATE TABLE tangents (slot INTEGER PRIMARY KEY, entry INTEGER NOT NULL);
INSERT INTO tangents
SELECT slot, trunc(single(65536 * tan(slot_radians(slot - 2048))))::INTEGER
FROM generate_series(0, 4095) AS slots (slot);

-- The arc tangents of 2,049 slopes from 0 to 1, mirrored into each octant: slot = octant * 2049 + slope.
-- An octant's bits say west, south and steep.
CREATE TABLE octant_angles (slot INTEGER PRIMARY KEY, entry BIGINT NOT NULL);
INSERT INTO octant_angles
SELECT octant * 2049 + slope,
       wrap(base + sense * trunc(4294967296 * single(atan(slope::DOUBLE PRECISION / 2048) / table_pi() / 2))::BIGINT)
FROM (VALUES (0, deg(0), 1), (1, deg(90) - 1, -1), (2, deg(0), -1), (3, deg(270), 1),
             (4, deg(180) - 1, -1), (5, deg(90), 1), (6, deg(180), 1), (7, deg(270) - 1, -1))
         AS octants (octant, base, sense),
     generate_series(0, 2048) AS slopes (slope);

-- An angle has 32 bits and a slot 13, so the low 19 are dropped. The cosine lies a quarter turn, 2,048 slots, further
-- on. Doom: finesine.
CREATE FUNCTION sine(a BIGINT) RETURNS INTEGER
RETURN (SELECT entry FROM sines WHERE slot = (wrap(a) >> 19)::INTEGER);

CREATE FUNCTION cosine(a BIGINT) RETURNS INTEGER
RETURN (SELECT entry FROM sines WHERE slot = (wrap(a) >> 19)::INTEGER + 2048);

CREATE FUNCTION tangent(a BIGINT) RETURNS INTEGER
RETURN (SELECT entry FROM tangents WHERE slot = (((a + deg(90)) >> 19) & 4095)::INTEGER);

CREATE FUNCTION octant_angle(octant INTEGER, slope INTEGER) RETURNS BIGINT
RETURN (SELECT entry FROM octant_angles WHERE slot = octant * 2049 + slope);

-- The shorter leg over the longer, from 0 to 2,048. Doom scales one up by 8 and the other down by 256, which rounds.
-- Doom: SlopeDiv.
CREATE FUNCTION octant_slope(shorter BIGINT, longer BIGINT) RETURNS INTEGER
RETURN CASE WHEN longer >= 512 THEN least(wrap(shorter * 8) / (longer >> 8), 2048)
            WHEN longer > 0 THEN 2048
            ELSE 0 END;

-- The direction of the vector (dx, dy), and 0 if it has none. Doom: R_PointToAngle2.
CREATE FUNCTION bearing(dx BIGINT, dy BIGINT) RETURNS BIGINT
RETURN octant_angle(4 * (dx < 0)::INTEGER + 2 * (dy < 0)::INTEGER + (abs(dx) <= abs(dy) AND dy <> 0)::INTEGER,
                    octant_slope(least(abs(dx), abs(dy)), greatest(abs(dx), abs(dy))));

CREATE FUNCTION bearing(from_x INTEGER, from_y INTEGER, to_x INTEGER, to_y INTEGER) RETURNS BIGINT
RETURN bearing(minus(to_x, from_x), minus(to_y, from_y));

-- The two components of a length in a direction.
CREATE FUNCTION along_x(length INTEGER, a BIGINT) RETURNS INTEGER RETURN fixed_mul(length, cosine(a));
CREATE FUNCTION along_y(length INTEGER, a BIGINT) RETURNS INTEGER RETURN fixed_mul(length, sine(a));
