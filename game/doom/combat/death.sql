-- What follows a fatal wound: the corpse, the tallies and the dropped weapon.

CREATE PROCEDURE bury() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE dying;
    TRUNCATE deaths;
END $$;

CREATE SYSTEM apply_deaths IN hurting WHEN (EXISTS (SELECT FROM deaths)) AS CALL bury();

CREATE VIEW casualties AS
SELECT x.entity, x.killer, own.player, killers.player AS killing_player, d.* EXCLUDE (id)
FROM deaths AS x
JOIN body AS b ON b.entity = x.entity
JOIN thing_defs AS d ON d.id = b.type
LEFT JOIN avatar AS own ON own.entity = x.entity
LEFT JOIN avatar AS killers ON killers.entity = x.killer;

-- A monster stays solid until it has fallen. Doom: P_KillMobj, with the other systems of `dying`.
CREATE SYSTEM become_corpses IN dying AS
UPDATE body AS b
SET is_shootable = FALSE, floats = FALSE, is_charging = FALSE, is_corpse = TRUE, drops_off = TRUE,
    is_weightless = b.is_weightless AND c.dies_aloft, is_solid = b.is_solid AND NOT b.is_player, height = b.height >> 2
FROM casualties AS c
WHERE b.entity = c.entity;

-- A thing bursts if it has lost twice the health that it began with.
CREATE SYSTEM start_dying IN dying AS
INSERT INTO state_changes (entity, state, is_end)
SELECT c.entity, CASE WHEN h.points < -c.health AND c.gib_state <> 0 THEN c.gib_state ELSE c.death_state END,
       TRUE
FROM casualties AS c
JOIN health AS h ON h.entity = c.entity;

CREATE FUNCTION dropped_item(corpse INTEGER)
RETURNS TABLE (cause INTEGER, type INTEGER, x INTEGER, y INTEGER, is_dropped BOOLEAN) LANGUAGE sql AS $$
    SELECT t.entity, item.id, t.x, t.y, TRUE
    FROM things AS t
    JOIN thing_defs AS d ON d.id = t.type
    JOIN thing_defs AS item ON item.id = d.dropped_type
    WHERE t.entity = corpse AND t.is_corpse
$$;

-- In Doom's order the item drops after the first state of death, in end_in_turn().
CREATE SYSTEM drop_items IN dying WHEN (NOT in_doom_order()) AS
INSERT INTO spawns (cause, type, x, y, is_dropped) SELECT i.* FROM deaths AS d, dropped_item(d.entity) AS i;

-- A player who is alone is credited with every kill.
CREATE SYSTEM count_kills IN dying AS
UPDATE players AS pl
SET kills = pl.kills + n.kills
FROM (SELECT coalesce(killing_player, (SELECT 0 FROM game WHERE NOT is_multiplayer)) AS player, count(*) AS kills
      FROM casualties
      WHERE has_flag(entity, 'countkill', counts_as_kill)
      GROUP BY 1) AS n
WHERE pl.player = n.player;

-- From Boom on, a kill in co-operation that no player made goes to the victim's last enemy, if that is a living player.
CREATE VIEW stray_kills AS
SELECT c.entity,
       (SELECT a.player FROM mind AS k JOIN avatar AS a ON a.entity = k.last_enemy
        JOIN health AS h ON h.entity = a.entity WHERE k.entity = c.entity AND h.points > 0) AS player
FROM casualties AS c
WHERE c.killing_player IS NULL AND has_flag(c.entity, 'countkill', c.counts_as_kill);

-- Otherwise it goes to the first player, or under MBF21 to any.
CREATE PROCEDURE share_kills() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO draws
    SELECT entity, 'kill_credit' FROM stray_kills WHERE player IS NULL AND in_mbf() AND in_doom_order();

    UPDATE players AS pl
    SET kills = pl.kills + n.kills
    FROM (SELECT coalesce(k.player, seat.player) AS player, count(*) AS kills
          FROM stray_kills AS k
          JOIN (SELECT player, row_number() OVER (ORDER BY player) - 1 AS place FROM players) AS seat
            ON seat.place = CASE WHEN in_mbf() AND k.player IS NULL
                                 THEN roll(k.entity, 'kill_credit') % greatest((SELECT count(*) FROM players), 1)
                                 ELSE 0 END
          GROUP BY 1) AS n
    WHERE pl.player = n.player;
END $$;

CREATE SYSTEM share_kills IN dying WHEN (in_boom() AND (SELECT is_multiplayer AND deathmatch = 0 FROM game)) AS
CALL share_kills();

-- Dying by one's own hand, or by the map's, costs a frag.
CREATE SYSTEM count_frags IN dying AS
UPDATE players AS pl
SET frags = pl.frags + n.frags
FROM (SELECT coalesce(killing_player, player) AS scorer,
             sum(CASE WHEN killing_player <> player THEN 1 ELSE -1 END) AS frags
      FROM casualties
      WHERE player IS NOT NULL AND (killing_player IS NOT NULL OR killer IS NULL)
      GROUP BY 1) AS n
WHERE pl.player = n.scorer;

CREATE SYSTEM kill_players IN dying AS
UPDATE players AS pl SET life = 'dead' FROM casualties AS c WHERE pl.player = c.player;

-- Doom: A_Fall.
CREATE SYSTEM fall IN special_acting AS
UPDATE body AS b
SET is_solid = FALSE
FROM actions AS a
WHERE b.entity = a.entity AND a.action IN ('fall', 'pain_die', 'keen_die');
