-- A sleeping monster wakes when it hears a player, or sees one. One in ambush must also see whom it hears.

-- Unless it looks all round, a monster notices something behind it only up close.
CREATE FUNCTION is_noticeable(from_x INTEGER, from_y INTEGER, facing BIGINT, to_x INTEGER, to_y INTEGER) RETURNS BOOLEAN
RETURN wrap(bearing(from_x, from_y, to_x, to_y) - facing) NOT BETWEEN deg(90) + 1 AND deg(270) - 1
       OR rough_distance(from_x, from_y, to_x, to_y) <= melee_range();

CREATE FUNCTION notices(looker INTEGER, seen INTEGER, all_round BOOLEAN) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM position AS own, position AS p
               WHERE own.entity = looker AND p.entity = seen
                 AND (all_round OR is_noticeable(own.x, own.y, own.angle, p.x, p.y)) AND can_see(looker, seen));

CREATE FUNCTION players_in_sight(looker INTEGER, all_round BOOLEAN)
RETURNS TABLE (player INTEGER, entity INTEGER, distance INTEGER) LANGUAGE sql AS $$
    SELECT pl.player, pl.entity, rough_distance(own.x, own.y, p.x, p.y)
    FROM position AS own, players AS pl
    JOIN position AS p ON p.entity = pl.entity
    WHERE own.entity = looker AND pl.health > 0
      AND (all_round OR is_noticeable(own.x, own.y, own.angle, p.x, p.y)) AND can_see(looker, pl.entity)
$$;

-- In waves a monster picks the nearest.
CREATE FUNCTION visible_player(looker INTEGER, all_round BOOLEAN) RETURNS INTEGER
RETURN (SELECT arg_min(entity, distance) FROM players_in_sight(looker, all_round));

SET origin = 'state';

-- In Doom's order a monster goes round the seats from its `last_look`, and stops at the third player that it comes to,
-- in Boom the fifth, or at the seat before the one where it began. That seat `is_end`: its player is not looked at.
CREATE TABLE look_rounds (
    last_look INTEGER NOT NULL,
    nth INTEGER NOT NULL,
    player INTEGER NOT NULL,
    is_end BOOLEAN NOT NULL
);

SET origin = 'built_in';

CREATE PROCEDURE list_look_rounds() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE look_rounds;
    INSERT INTO look_rounds
    WITH seats AS (
        SELECT least(greatest(max(player), 3), 63) + 1 AS total,
               CASE WHEN complevel() = 9 AND (SELECT monsters_remember FROM ruleset) THEN 5 ELSE 3 END AS last_nth
        FROM players
    ), visits AS (
        SELECT start, pl.player, row_number() OVER (PARTITION BY start ORDER BY step) AS nth,
               nth = s.last_nth OR pl.player = (start + s.total - 1) % s.total AS is_end
        FROM seats AS s, generate_series(0, s.total - 1) AS starts (start),
             generate_series(0, s.last_nth * s.total - 1) AS moves (step), players AS pl
        WHERE pl.player = (start + step) % s.total
    )
    SELECT start, nth, player, is_end
    FROM visits
    QUALIFY nth <= min(nth) FILTER (WHERE is_end) OVER (PARTITION BY start);
END $$;

CREATE SYSTEM list_look_rounds IN level_start AS CALL list_look_rounds();

-- One row: the body that such a round finds, or NULL, and the seat where it stops. Doom: P_LookForPlayers.
CREATE FUNCTION look_round(looker INTEGER, all_round BOOLEAN) RETURNS TABLE (target INTEGER, last_look INTEGER)
LANGUAGE sql AS $$
    SELECT (SELECT entity FROM players WHERE player = stop.player AND NOT stop.is_end), coalesce(stop.player, 0)
    FROM (SELECT arg_min(r.player, r.nth) AS player, arg_min(r.is_end, r.nth) AS is_end
          FROM mind AS k,
          LATERAL (SELECT coalesce(bit_or(1::BIGINT << (player & 63)), 0) AS seats
                   FROM players_in_sight(looker, all_round)) AS seen,
          look_rounds AS r
          WHERE k.entity = looker AND r.last_look = k.last_look
            AND (r.is_end OR (seen.seats >> r.player) & 1 = 1)) AS stop
$$;

-- One row: the same for either order.
CREATE FUNCTION player_search(looker INTEGER, all_round BOOLEAN, is_distracted BOOLEAN)
RETURNS TABLE (target INTEGER, last_look INTEGER) LANGUAGE sql AS $$
    SELECT CASE WHEN NOT is_distracted THEN visible_player(looker, all_round) END, 0 WHERE NOT in_doom_order()
    UNION ALL
    SELECT target, last_look FROM look_round(looker, all_round) WHERE in_doom_order()
$$;

SET origin = 'state';

-- The lookers that have noticed someone. Not all of them wake.
CREATE TABLE alerts (entity INTEGER NOT NULL, target INTEGER, wakes BOOLEAN NOT NULL, last_look INTEGER);

SET origin = 'built_in';

-- Doom: A_Look.
CREATE SYSTEM look IN acting WHEN (anyone_does('look')) AS RUN SCHEDULE looking;

-- Every monster, with the noise maker that it would hear.
CREATE VIEW listeners AS
SELECT k.*, CASE WHEN maker.is_shootable THEN maker.entity END AS heard,
       heard IS NOT NULL AND NOT k.is_ambusher AS is_roused
FROM mind AS k
JOIN position AS p ON p.entity = k.entity
JOIN sectors AS s ON s.id = p.sector
LEFT JOIN body AS maker ON maker.entity = s.noise_maker;

-- From Boom on, the search may go further: see mbf/searches.sql.
CREATE FUNCTION old_enemy(thing INTEGER) RETURNS INTEGER
RETURN (SELECT h.entity
        FROM mind AS k
        JOIN health AS h ON h.entity = k.last_enemy
        WHERE k.entity = thing AND h.points > 0 AND NOT are_friends(thing, h.entity)
          AND (SELECT monsters_remember FROM ruleset));

CREATE FUNCTION searches_further(looker INTEGER) RETURNS BOOLEAN
RETURN in_boom() AND (any_friends() OR any_queued_players() OR old_enemy(looker) IS NOT NULL);

-- Under MBF21 a monster thinks of another target once in a hundred steps. That is counted only where it can matter.
CREATE FUNCTION pursues_briefly() RETURNS BOOLEAN RETURN in_mbf() AND (SELECT NOT comp_pursuit FROM ruleset);
CREATE FUNCTION counts_pursuit() RETURNS BOOLEAN
RETURN pursues_briefly() OR any_friends() OR (in_mbf() AND (SELECT is_multiplayer FROM game));

-- One row: what a look would come to in Doom's order, where one who sees the noise maker does not go round the players.
CREATE FUNCTION prospect(looker INTEGER)
RETURNS TABLE (wakes BOOLEAN, new_target INTEGER, new_look INTEGER, changes_mind BOOLEAN) LANGUAGE sql AS $$
    SELECT l.is_alarmed OR r.target IS NOT NULL,
           CASE WHEN l.is_alarmed THEN l.heard ELSE coalesce(r.target, l.heard, l.target) END AS new_target,
           CASE WHEN l.is_alarmed THEN l.last_look ELSE r.last_look END AS new_look,
           l.grudge <> 0 OR new_target IS DISTINCT FROM l.target OR new_look <> l.last_look
               OR searches_further(looker) OR (in_mbf() AND l.pursuit <> 0)
    FROM (SELECT *, CASE WHEN is_roused THEN TRUE WHEN heard IS NULL THEN FALSE
                         ELSE can_see(entity, heard) END AS is_alarmed
          FROM listeners
          WHERE entity = looker) AS l,
         look_round(looker, FALSE) AS r
$$;

CREATE SYSTEM notice_in_turn IN looking WHEN (in_doom_order()) AS
INSERT INTO alerts (entity, target, wakes, last_look)
SELECT a.entity, p.new_target, p.wakes, p.new_look FROM actions AS a, prospect(a.entity) AS p WHERE a.action = 'look';

CREATE SYSTEM notice_players IN looking WHEN (NOT in_doom_order()) AS
INSERT INTO alerts (entity, target, wakes)
WITH lookers AS (
    SELECT l.* FROM actions AS a JOIN listeners AS l ON l.entity = a.entity WHERE a.action = 'look'
), watchers AS (
    SELECT entity, heard, is_roused,
           CASE WHEN NOT is_roused AND NOT is_distracted THEN visible_player(entity, FALSE) END AS seen
    FROM lookers
)
SELECT entity, coalesce(seen, heard), is_roused OR seen IS NOT NULL
FROM watchers
WHERE coalesce(seen, heard) IS NOT NULL;

CREATE SYSTEM spring_ambushes IN looking WHEN (NOT in_doom_order() AND EXISTS (SELECT FROM alerts WHERE NOT wakes)) AS
UPDATE alerts SET wakes = TRUE WHERE NOT wakes AND can_see(entity, target);

CREATE SYSTEM calm_lookers IN looking AS
UPDATE mind AS k
SET grudge = 0, is_distracted = FALSE
FROM actions AS a
WHERE k.entity = a.entity AND a.action = 'look' AND (k.grudge <> 0 OR k.is_distracted);

CREATE SYSTEM take_notice IN looking AS
UPDATE mind AS k SET target = a.target, last_look = coalesce(a.last_look, 0) FROM alerts AS a WHERE k.entity = a.entity;

CREATE VIEW wakers AS
SELECT a.entity, d.see_state, d.see_sound, d.is_loud
FROM alerts AS a
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE a.wakes;

CREATE SYSTEM heed_alerts IN looking WHEN (EXISTS (SELECT FROM alerts)) AS RUN SCHEDULE waking;

CREATE SYSTEM wake IN waking AS INSERT INTO state_changes (entity, state) SELECT entity, see_state FROM wakers;

CREATE SYSTEM draw_for_roars IN waking WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'voice' FROM wakers WHERE has_variants(see_sound);

CREATE SYSTEM roar IN waking AS
INSERT INTO sounds (sound, entity) SELECT varied(see_sound, entity), CASE WHEN NOT is_loud THEN entity END FROM wakers;

CREATE SYSTEM forget_alerts IN waking AS TRUNCATE alerts;
