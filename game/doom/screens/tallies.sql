-- The intermission's tallies, which count up one kind at a time.

CREATE TYPE screen.score AS ENUM ('kills', 'items', 'secrets', 'frags', 'time', 'par');

SET origin = 'state';

-- A tally climbs from 0 by `pace` each tic after `first_tic`. The seat is a row of the table of players.
CREATE TABLE screen.tallies (
    score screen.score NOT NULL,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL,
    goal INTEGER NOT NULL,
    pace INTEGER NOT NULL,
    first_tic INTEGER NOT NULL,
    last_tic INTEGER NOT NULL
);

SET origin = 'built_in';

CREATE FUNCTION screen.percent(part INTEGER, whole INTEGER) RETURNS INTEGER RETURN part * 100 / greatest(whole, 1);
CREATE FUNCTION screen.tally_pause() RETURNS INTEGER RETURN 35;

CREATE VIEW screen.seats AS
SELECT (row_number() OVER (ORDER BY player) - 1)::INTEGER AS seat, player, kills, items, secrets, frags
FROM players
QUALIFY row_number() OVER (ORDER BY player) <= 4;

-- The tallies of one round count together.
CREATE VIEW screen.goals AS
SELECT round, round::screen.score AS score, seat, player, 2 AS pace,
       CASE round WHEN 0 THEN screen.percent(kills, total_kills)
                  WHEN 1 THEN screen.percent(items, total_items)
                  ELSE screen.percent(secrets, total_secrets) END AS goal
FROM screen.seats, level, game, generate_series(0, 2) AS rounds (round)
WHERE deathmatch = 0
UNION ALL SELECT 3, 'frags'::screen.score, seat, player, 1, frags FROM screen.seats, game
WHERE deathmatch > 0 OR (is_multiplayer AND (NOT in_doom_order() OR EXISTS (SELECT FROM players WHERE frags <> 0)))
UNION ALL SELECT 3, 'time'::screen.score, 0, 0, 3, level_time() / 35 FROM game
WHERE NOT is_multiplayer AND deathmatch = 0
UNION ALL
SELECT 3, 'par'::screen.score, 0, 0, 3, par_seconds()
FROM game
WHERE NOT is_multiplayer AND deathmatch = 0
  AND (has_original_pars() OR EXISTS (SELECT FROM par_times AS p WHERE p.map = current_map()));

-- Doom starts a lone player's counts from -1, which may take a tic longer.
CREATE PROCEDURE screen.begin_tally() LANGUAGE plpgsql AS $$
BEGIN
    WITH lengths AS (
        SELECT round, greatest(max((goal + pace - 1 + starts_below::INTEGER) / pace), 1) AS tics
        FROM screen.goals, game AS g, LATERAL (SELECT in_doom_order() AND NOT g.is_multiplayer AS starts_below) AS doom
        GROUP BY round
    ),
    rounds AS (
        SELECT round, tics, sum(tics + screen.tally_pause()) OVER (ORDER BY round) AS last_tic FROM lengths
    )
    INSERT INTO screen.tallies
    SELECT g.score, g.seat, g.player, g.goal, g.pace, r.last_tic - r.tics, r.last_tic
    FROM screen.goals AS g
    JOIN rounds AS r ON r.round = g.round;
END $$;

CREATE FUNCTION screen.tally_length() RETURNS INTEGER
RETURN (SELECT max(last_tic) + screen.tally_pause() FROM screen.tallies);

-- A press finishes the count, and another moves on. Doom: WI_updateStats.
CREATE PROCEDURE screen.count_tallies() LANGUAGE plpgsql AS $$
BEGIN
    IF NOT screen.is_hurried() THEN
        INSERT INTO sounds (sound)
        SELECT DISTINCT CASE WHEN i.tics = t.last_tic THEN 'barexp'::sound ELSE 'pistol' END
        FROM screen.interlude AS i, screen.tallies AS t
        WHERE i.tics = t.last_tic OR (i.tics & 3 = 0 AND i.tics > t.first_tic AND i.tics < t.last_tic);
    ELSIF screen.stage_tics() <= screen.tally_length() THEN
        INSERT INTO sounds (sound) VALUES ('barexp');
        UPDATE screen.interlude SET tics = screen.tally_length();
    ELSE
        INSERT INTO sounds (sound) VALUES ('sgcock');
        CALL screen.enter_stage(CASE WHEN is_commercial() OR (SELECT next_map IS NULL FROM screen.interlude)
                                     THEN 'leaving'::screen.stage ELSE 'route' END);
    END IF;
END $$;
