-- Version 0.1.0 ran this to write taken.save. Each name was free then, and is the game's or SQL's now.

CREATE TYPE stream AS ENUM ('brook', 'river');
CREATE TYPE oid AS ENUM ('one', 'two');
CREATE TYPE timestamptz AS ENUM ('dawn', 'dusk');
CREATE FUNCTION face_of(sides INTEGER) RETURNS INTEGER RETURN sides - 1;
CREATE TABLE dice (id SERIAL PRIMARY KEY, dice INTEGER DEFAULT face_of(7) CHECK (dice >= face_of(1)), water stream);
CREATE TABLE bets (die INTEGER REFERENCES dice ON DELETE CASCADE, which oid, hour timestamptz);
CREATE UNIQUE INDEX ON dice (water);
INSERT INTO dice (water) VALUES ('brook'), ('river');
INSERT INTO bets VALUES (1, 'one', 'dawn'), (2, 'two', 'dusk');
CREATE COMPONENT overlays (tics INTEGER NOT NULL);
INSERT INTO overlays SELECT entity, 0 FROM players;
CREATE VIEW "draws" AS SELECT Dice.dice, public.face_of(10) AS nine, 'dice' AS word FROM public."dice" WHERE id = 1;
CREATE FUNCTION waters(wanted stream) RETURNS SETOF dice LANGUAGE sql AS 'SELECT * FROM dice WHERE water = wanted';
GRANT SELECT ON draws TO spectator;

CREATE SCHEMA host;
CREATE TABLE host.guests (name TEXT);
CREATE TABLE host.sounds (name TEXT);
INSERT INTO host.guests VALUES ('Ann');
CREATE SCHEMA information_schema;
CREATE VIEW information_schema.tables AS SELECT 'mine' AS table_name;

CREATE TABLE savepoint (array INTEGER, release INTEGER, value INTEGER, comment TEXT, within INTEGER, close INTEGER);
INSERT INTO savepoint VALUES (1, 2, 3, 'four', 5, 6);
CREATE FUNCTION cardinality(a INTEGER) RETURNS INTEGER RETURN -a;
CREATE FUNCTION unnest(a INTEGER) RETURNS TABLE (n INTEGER) LANGUAGE sql AS 'SELECT a';
CREATE VIEW words AS
SELECT array, release value, comment, within close, cardinality(close) AS negated, n
FROM savepoint, unnest(7) ordinality;

CREATE PROCEDURE greet() LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO host.sounds SELECT 'hello ' || name FROM host.guests;
  RUN SCHEDULE drifting;
END $$;
CREATE SYSTEM watch_moves IN drifting AS UPDATE overlays SET tics = overlays.tics + 1;
CREATE SYSTEM double_tics IN drifting BEFORE watch_moves AS UPDATE overlays SET tics = tics * 2;
CREATE SYSTEM greet_guests IN tic_end AS CALL greet();
CREATE SYSTEM note_old_saves IN tic_end AS DELETE FROM dice;
ALTER SYSTEM note_old_saves DISABLE;

-- These were replacements, and the built-ins are as they were, but for the schedule of `roar`.

CREATE OR REPLACE FUNCTION eye_height() RETURNS INTEGER RETURN fixed(face_of(31));
CREATE OR REPLACE SYSTEM roar IN looking AS DELETE FROM bets WHERE FALSE;
CREATE FUNCTION fixed(words TEXT) RETURNS INTEGER RETURN length(words);

-- These count on built-ins that are gone or have changed.

CREATE OR REPLACE FUNCTION may_stomp(thing INTEGER) RETURNS BOOLEAN RETURN TRUE;
CREATE OR REPLACE FUNCTION stomped_by(thing INTEGER, at_x INTEGER, at_y INTEGER) RETURNS TABLE (entity INTEGER)
LANGUAGE sql AS 'SELECT 0';
CREATE OR REPLACE FUNCTION render.has_shadows() RETURNS BOOLEAN RETURN FALSE;
CREATE OR REPLACE FUNCTION bfg_flash_type() RETURNS INTEGER RETURN (SELECT count(*)::INTEGER FROM art.sheets);
CREATE OR REPLACE VIEW render.sky AS SELECT 256 AS width, 128 AS stride, 128 AS period, 0 AS first_texel;
CREATE OR REPLACE SYSTEM plan_strokes IN sector_motion AS DELETE FROM strokes;
ALTER SYSTEM queue_for_exits DISABLE;
CREATE SYSTEM count_waits IN sector_motion AFTER count_down_waits AS UPDATE savepoint SET value = value + 1;
CREATE SYSTEM clear_batch IN tic_end AS DELETE FROM art.batch;
CREATE VIEW sheets AS TABLE art.sheets;
