-- What lies between one level and the next. It is part of the game: tic() moves it on by the players' commands.

-- The intermission is the first three stages, and the finale the others.
CREATE TYPE screen.stage AS ENUM ('tally', 'route', 'leaving', 'story', 'ending', 'cast');

SET origin = 'state';

-- One row, from the exit until the next level has loaded. `tics` counts from the start of the stage.
CREATE TABLE screen.interlude (
    episode INTEGER NOT NULL,
    map INTEGER NOT NULL,
    is_secret BOOLEAN NOT NULL,
    next_map INTEGER,
    stage screen.stage NOT NULL DEFAULT 'tally',
    tics INTEGER NOT NULL DEFAULT 0
);

-- The buttons that each player has let go of, and can press anew.
CREATE TABLE screen.free_buttons (player INTEGER PRIMARY KEY, fire BOOLEAN NOT NULL, use BOOLEAN NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION screen.is_at(wanted screen.stage) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM screen.interlude WHERE stage = wanted);

CREATE FUNCTION screen.stage_tics() RETURNS INTEGER RETURN (SELECT tics FROM screen.interlude);

CREATE FUNCTION screen.is_hurried() RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM commands AS c JOIN screen.free_buttons AS free ON free.player = c.player
               WHERE (c.fire AND free.fire) OR (c.use AND free.use));

CREATE PROCEDURE screen.enter_stage(next_stage screen.stage) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.interlude SET stage = next_stage, tics = 0;
END $$;

-- The stage that is on show, if any. Behind the title there may be one left from the last game.
CREATE VIEW screen.shown_stage AS
SELECT i.* FROM screen.interlude AS i, screen.state AS s WHERE s.scene <> 'title';
