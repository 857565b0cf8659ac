-- A sleeping monster wakes when it hears a player, or sees one. One in ambush must also see whom it hears.

-- The nearest living player in sight. Unless it looks all round, a monster notices one behind it only up close.
-- Doom: P_LookForPlayers.
CREATE FUNCTION visible_player(looker INTEGER, all_round BOOLEAN) RETURNS INTEGER
RETURN (SELECT arg_min(pl.entity, rough_distance(own.x, own.y, p.x, p.y))
        FROM position AS own, players AS pl
        JOIN position AS p ON p.entity = pl.entity
        WHERE own.entity = looker AND pl.health > 0
          AND (all_round
               OR wrap(bearing(own.x, own.y, p.x, p.y) - own.angle) NOT BETWEEN deg(90) + 1 AND deg(270) - 1
               OR rough_distance(own.x, own.y, p.x, p.y) <= melee_range())
          AND can_see(looker, pl.entity));

SET origin = 'state';

-- The lookers that have noticed someone. Not all of them wake.
CREATE TABLE alerts (entity INTEGER NOT NULL, target INTEGER NOT NULL, wakes BOOLEAN NOT NULL);

SET origin = 'built_in';

-- Doom: A_Look.
CREATE SYSTEM look IN acting WHEN (anyone_does('look')) AS RUN SCHEDULE looking;

CREATE SYSTEM notice_players IN looking AS
INSERT INTO alerts (entity, target, wakes)
WITH listeners AS (
    SELECT a.entity, k.is_distracted,
           CASE WHEN maker.is_shootable THEN maker.entity END AS heard,
           heard IS NOT NULL AND NOT k.is_ambusher AS is_roused
    FROM actions AS a
    JOIN mind AS k ON k.entity = a.entity
    JOIN position AS p ON p.entity = a.entity
    JOIN sectors AS s ON s.id = p.sector
    LEFT JOIN body AS maker ON maker.entity = s.noise_maker
    WHERE a.action = 'look'
), watchers AS (
    SELECT entity, heard, is_roused,
           CASE WHEN NOT is_roused AND NOT is_distracted THEN visible_player(entity, FALSE) END AS seen
    FROM listeners
)
SELECT entity, coalesce(seen, heard), is_roused OR seen IS NOT NULL
FROM watchers
WHERE coalesce(seen, heard) IS NOT NULL;

CREATE SYSTEM spring_ambushes IN looking WHEN (EXISTS (SELECT FROM alerts WHERE NOT wakes)) AS
UPDATE alerts SET wakes = TRUE WHERE NOT wakes AND can_see(entity, target);

CREATE SYSTEM calm_lookers IN looking AS
UPDATE mind AS k
SET grudge = 0, is_distracted = FALSE
FROM actions AS a
WHERE k.entity = a.entity AND a.action = 'look' AND (k.grudge <> 0 OR k.is_distracted);

CREATE SYSTEM take_notice IN looking AS
UPDATE mind AS k SET target = a.target FROM alerts AS a WHERE k.entity = a.entity;

CREATE VIEW wakers AS
SELECT a.entity, d.see_state, d.see_sound, d.is_loud
FROM alerts AS a
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE a.wakes;

CREATE SYSTEM wake IN looking AS INSERT INTO state_changes (entity, state) SELECT entity, see_state FROM wakers;

CREATE SYSTEM roar IN looking AS
INSERT INTO sounds (sound, entity) SELECT varied(see_sound, entity), CASE WHEN NOT is_loud THEN entity END FROM wakers;

CREATE SYSTEM forget_alerts IN looking AS TRUNCATE alerts;
