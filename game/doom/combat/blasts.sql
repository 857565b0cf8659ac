-- Explosions hurt whatever can see them, less for each unit of distance, whatever the height.

-- Half of what fixed point can hold, so that the box around a blast does not wrap.
CREATE FUNCTION widest_blast() RETURNS INTEGER RETURN 16383;

CREATE FUNCTION usual_blast() RETURNS INTEGER RETURN 128;

-- A barrel blames whoever last hurt it. Doom: A_Explode.
CREATE SYSTEM explode IN special_acting AS
INSERT INTO blasts (origin, attacker, strength)
SELECT a.entity, coalesce(nullif(shot.shooter, 0), k.target), usual_blast()
FROM actions AS a
LEFT JOIN projectile AS shot ON shot.entity = a.entity
LEFT JOIN mind AS k ON k.entity = a.entity
WHERE a.action = 'explode';

CREATE FUNCTION blast_cells(origin INTEGER, reach INTEGER) RETURNS TABLE (cell INTEGER) LANGUAGE sql AS $$
    SELECT c.cell
    FROM position AS p, cells_around(p.x, p.y, fixed(clamp(reach, 0, widest_blast()))) AS c
    WHERE p.entity = origin
$$;

-- A grenade's blast spares only a cyberdemon, and only if that kind threw it. MBF21: PIT_RadiusAttack.
CREATE FUNCTION withstands_blast(victim INTEGER, origin INTEGER) RETURNS BOOLEAN
RETURN (SELECT coalesce(d.splash_group = source_def.splash_group, FALSE)
               OR CASE WHEN source.bounces
                       THEN d.name = 'cyberdemon'
                            AND EXISTS (SELECT FROM body WHERE entity = target_of(origin) AND type = d.id)
                       ELSE (has_flag(victim, 'noradiusdmg', d.is_blast_proof) OR has_flag(victim, 'boss', FALSE))
                            AND NOT has_flag(origin, 'forceradiusdmg', source_def.pierces_blast_proof) END
        FROM body AS b
        JOIN thing_defs AS d ON d.id = b.type,
        body AS source
        JOIN thing_defs AS source_def ON source_def.id = source.type
        WHERE b.entity = victim AND source.entity = origin);

-- What a blast does to the things of one cell. Doom: PIT_RadiusAttack.
CREATE FUNCTION blast_victims(origin INTEGER, strength INTEGER, reach INTEGER, here INTEGER)
RETURNS TABLE (victim INTEGER, amount INTEGER, link INTEGER) LANGUAGE sql AS $$
    SELECT victim,
           CASE WHEN reach = strength THEN closeness
                ELSE plus(strength::BIGINT * closeness / greatest(reach, 1), 1) END,
           link
    FROM (SELECT t.entity AS victim, t.link, d.is_blast_proof,
                 greatest(reach, 0)
                     - greatest(minus(square_distance(t.x, t.y, p.x, p.y), t.radius) >> 16, 0) AS closeness
          FROM position AS p, things AS t
          JOIN thing_defs AS d ON d.id = t.type
          WHERE p.entity = origin AND t.cell = here AND (t.is_shootable OR t.bounces)) AS reached
    WHERE closeness > 0 AND NOT CASE WHEN in_mbf() THEN withstands_blast(victim, origin) ELSE is_blast_proof END
      AND can_see(victim, origin)
$$;

-- Doom: P_RadiusAttack.
CREATE SYSTEM apply_blasts IN blasting AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT v.victim, v.amount, b.origin, b.attacker
FROM blasts AS b, blast_cells(b.origin, coalesce(b.reach, b.strength)) AS c,
     blast_victims(b.origin, b.strength, coalesce(b.reach, b.strength), c.cell) AS v;

CREATE SYSTEM forget_blasts IN blasting AS TRUNCATE blasts;
