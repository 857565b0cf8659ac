-- Explosions hurt whatever can see them, by a point less for each unit of distance, whatever the height.

-- Half of what fixed point can hold, so that the box around a blast does not wrap.
CREATE FUNCTION widest_blast() RETURNS INTEGER RETURN 16383;

-- A barrel blames whoever last hurt it. Doom: A_Explode.
CREATE SYSTEM explode IN special_acting AS
INSERT INTO blasts (origin, attacker, strength)
SELECT a.entity, coalesce(shot.shooter, k.target), 128
FROM actions AS a
LEFT JOIN projectile AS shot ON shot.entity = a.entity
LEFT JOIN mind AS k ON k.entity = a.entity
WHERE a.action = 'explode';

CREATE FUNCTION blast_cells(origin INTEGER, strength INTEGER) RETURNS TABLE (cell INTEGER) LANGUAGE sql AS $$
    SELECT c.cell
    FROM position AS p, cells_around(p.x, p.y, fixed(clamp(strength, 0, widest_blast()))) AS c
    WHERE p.entity = origin
$$;

-- What a blast does to the things of one cell. Doom: PIT_RadiusAttack.
CREATE FUNCTION blast_victims(origin INTEGER, strength INTEGER, here INTEGER)
RETURNS TABLE (victim INTEGER, amount INTEGER, link INTEGER) LANGUAGE sql AS $$
    SELECT victim, amount, link
    FROM (SELECT t.entity AS victim, t.link,
                 greatest(strength, 0)
                     - greatest(minus(square_distance(t.x, t.y, p.x, p.y), t.radius) >> 16, 0) AS amount
          FROM position AS p, things AS t
          JOIN thing_defs AS d ON d.id = t.type
          WHERE p.entity = origin AND t.cell = here AND t.is_shootable AND NOT d.is_blast_proof) AS reached
    WHERE amount > 0 AND can_see(victim, origin)
$$;

-- Doom: P_RadiusAttack.
CREATE SYSTEM apply_blasts IN blasting AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT v.victim, v.amount, b.origin, b.attacker
FROM blasts AS b, blast_cells(b.origin, b.strength) AS c, blast_victims(b.origin, b.strength, c.cell) AS v;

CREATE SYSTEM forget_blasts IN blasting AS TRUNCATE blasts;
