-- What becomes of a thing that runs into something: it loses its momentum, a missile explodes, and a charge ends.

CREATE VIEW strikes AS
SELECT o.entity, o.obstacle, b.is_charging, CASE WHEN b.is_charging THEN o.entity ELSE shot.shooter END AS attacker
FROM outcomes AS o
JOIN body AS b ON b.entity = o.entity
JOIN body AS victim ON victim.entity = o.obstacle
LEFT JOIN projectile AS shot ON shot.entity = o.entity
LEFT JOIN body AS shooter ON shooter.entity = shot.shooter
WHERE o.obstacle IS NOT NULL
  AND (b.is_charging OR (b.is_missile AND victim.is_shootable AND NOT are_kin(shooter.type, victim.type)));

-- A missile or a charging lost soul does 1 to 8 times its damage to what it meets. Doom: PIT_CheckThing.
CREATE FUNCTION impact_damage(striker INTEGER) RETURNS INTEGER
RETURN (SELECT (roll(striker, 'impact_damage') % 8 + 1) * d.damage
        FROM body AS b JOIN thing_defs AS d ON d.id = b.type WHERE b.entity = striker);

CREATE SYSTEM draw_for_strikes IN colliding WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, stream)
SELECT entity, 'impact_damage', CASE WHEN is_charging THEN 'charge'::stream END FROM strikes;

CREATE SYSTEM strike_obstacles IN colliding AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT obstacle, impact_damage(entity), entity, attacker FROM strikes;

CREATE SYSTEM vanish_into_sky IN stopping AS
DELETE FROM entities AS e
USING stops AS s JOIN body AS b ON b.entity = s.entity
WHERE e.entity = s.entity AND s.meets_sky AND b.is_missile;

CREATE VIEW stopped_things AS
SELECT s.entity, b.is_missile AS explodes, s.ends_charge AND (b.is_charging OR in_doom_order()) AS ends_charge,
       d.spawn_state, d.death_state, d.death_sound
FROM stops AS s
JOIN body AS b ON b.entity = s.entity
JOIN thing_defs AS d ON d.id = b.type;

CREATE SYSTEM lose_momentum IN stopping AS
UPDATE momentum AS m
SET x = 0, y = 0, z = CASE WHEN s.explodes OR s.ends_charge THEN 0 ELSE m.z END
FROM stopped_things AS s
WHERE m.entity = s.entity;

-- Doom: P_ExplodeMissile.
CREATE SYSTEM end_flights IN stopping AS
INSERT INTO state_changes (entity, state, is_end)
SELECT entity, CASE WHEN explodes THEN death_state ELSE spawn_state END, explodes
FROM stopped_things
WHERE explodes OR ends_charge;

CREATE SYSTEM sound_explosions IN stopping AS
INSERT INTO sounds (sound, entity) SELECT death_sound, entity FROM stopped_things WHERE explodes;

CREATE SYSTEM disarm IN stopping AS
UPDATE body AS b
SET is_missile = FALSE, is_charging = FALSE
FROM stopped_things AS s
WHERE b.entity = s.entity AND (s.explodes OR s.ends_charge);

CREATE SYSTEM forget_stops IN stopping AS TRUNCATE stops;
