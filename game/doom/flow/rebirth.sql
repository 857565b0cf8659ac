-- Coming back after death. Alone, a player starts the level again; in company, a player gets a new body.

CREATE SYSTEM ask_for_rebirth IN player_motion AS
UPDATE players AS pl
SET life = 'reborn'
FROM commands AS c
WHERE pl.life = 'dead' AND c.player = pl.player AND c.use AND is_thinking(pl.player);

CREATE SYSTEM restart_level IN tic_end
WHEN (EXISTS (SELECT FROM players WHERE life = 'reborn' AND entity <> 0) AND (SELECT NOT is_multiplayer FROM game)) AS
INSERT INTO wad.map_request (name) VALUES (current_map());

CREATE VIEW bodiless_players AS SELECT player, entity FROM players WHERE life = 'reborn' OR entity = 0;

CREATE VIEW starts AS
SELECT t.id, t.x, t.y, t.angle, t.player,
       (t.player IS NULL) = (SELECT deathmatch > 0 FROM game) AS suits_game,
       EXISTS (SELECT FROM things_touching(0, t.x, t.y, d.radius) AS near
               JOIN body AS b ON b.entity = near.entity
               WHERE b.is_solid) AS is_taken
FROM map_things AS t
JOIN thing_defs AS d ON d.id = player_type()
WHERE t.player IS NOT NULL OR t.editor_number = deathmatch_start_number();

CREATE PROCEDURE require_start() LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM map_things AS t, game AS g
                   WHERE t.player = 0
                      OR (g.is_multiplayer AND (t.player > 0 OR t.editor_number = deathmatch_start_number()))) THEN
        RAISE EXCEPTION 'cannot play % of "%": it has no player start', current_map(),
            (SELECT f.path FROM wad.lumps AS l JOIN wad.files AS f ON f.id = l.file
             WHERE l.section = 'maps' AND l.name = current_map());
    END IF;
END $$;

CREATE SYSTEM require_start IN populating AS CALL require_start();

-- A free start is best, then one meant for this kind of game. Deathmatch leaves the rest to chance; in co-operation a
-- player prefers their own. Of the players who choose one start, the first gets it and the others choose again.
-- Doom: G_DoReborn, G_DeathMatchSpawnPlayer and G_CheckSpot.
CREATE VIEW chosen_starts AS
WITH choices AS (
    SELECT pl.player, pl.entity, s.id, s.x, s.y, s.angle
    FROM bodiless_players AS pl, starts AS s
    QUALIFY row_number() OVER (
        PARTITION BY pl.player
        ORDER BY s.is_taken, NOT s.suits_game,
                 CASE WHEN s.player IS NULL THEN roll(pl.player, 'start_spot', s.id)
                      WHEN s.player = pl.player THEN -1
                      ELSE s.player END,
                 s.id DESC) = 1
)
SELECT * FROM choices QUALIFY row_number() OVER (PARTITION BY id ORDER BY player) = 1;

CREATE FUNCTION most_corpses() RETURNS INTEGER RETURN 32;

-- Each round gives a body to at least one player, so there need be no more rounds than players.
CREATE PROCEDURE give_new_bodies() LANGUAGE plpgsql AS $$
BEGIN
    IF in_doom_order() THEN
        CALL give_bodies_in_turn();
    END IF;

    FOR round IN 1..(SELECT count(*) FROM bodiless_players) LOOP
        INSERT INTO spawns (cause, type, x, y, angle, player)
        SELECT player, player_type(), x, y, angle, player FROM chosen_starts;
        EXIT WHEN NOT FOUND;

        INSERT INTO spawns (cause, type, x, y, sound)
        SELECT s.cause, teleport_fog_type(), plus(s.x, 20 * cosine(s.angle)), plus(s.y, 20 * sine(s.angle)), 'telept'
        FROM spawns AS s
        WHERE s.player IS NOT NULL AND level_time() > 0;

        CALL settle();
    END LOOP;

    DELETE FROM entities
    WHERE NOT in_doom_order()
      AND entity IN (SELECT a.entity
                     FROM avatar AS a
                     JOIN health AS h ON h.entity = a.entity
                     WHERE h.points <= 0 AND a.entity NOT IN (SELECT entity FROM players)
                     ORDER BY a.entity DESC
                     OFFSET most_corpses());
END $$;

CREATE SYSTEM embody_first_players IN level_ready WHEN (EXISTS (SELECT FROM bodiless_players)) AS
CALL give_new_bodies();

CREATE SYSTEM embody_late_players IN tic_start
WHEN (EXISTS (SELECT FROM bodiless_players) AND (SELECT is_multiplayer FROM game)) AS
CALL give_new_bodies();

SET origin = 'state';

-- Who has killed whom in this level. A death that no player caused is the victim's own doing.
CREATE TABLE frag_counts (
    killer INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    victim INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    frags INTEGER NOT NULL,
    PRIMARY KEY (killer, victim)
);

SET origin = 'built_in';

CREATE SYSTEM tally_frags IN dying WHEN ((SELECT is_multiplayer FROM game)) AS
INSERT INTO frag_counts AS f
SELECT coalesce(killer.player, victim.player), victim.player, count(*)
FROM deaths AS d
JOIN avatar AS victim ON victim.entity = d.entity
LEFT JOIN avatar AS killer ON killer.entity = d.killer
WHERE d.killer IS NULL OR killer.player IS NOT NULL
GROUP BY 1, 2
ON CONFLICT (killer, victim) DO UPDATE SET frags = f.frags + excluded.frags;

CREATE SYSTEM forget_frags IN level_start AS TRUNCATE frag_counts;
