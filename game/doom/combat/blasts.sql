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

-- Doom: P_RadiusAttack and PIT_RadiusAttack.
CREATE SYSTEM apply_blasts IN blasting AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT victim, amount, origin, attacker
FROM (SELECT t.entity AS victim, b.origin, b.attacker,
             greatest(b.strength, 0) - greatest(minus(square_distance(t.x, t.y, p.x, p.y), t.radius) >> 16, 0) AS amount
      FROM blasts AS b
      JOIN position AS p ON p.entity = b.origin,
      cells_around(p.x, p.y, fixed(clamp(b.strength, 0, widest_blast()))) AS c
      JOIN things AS t ON t.cell = c.cell
      JOIN thing_defs AS d ON d.id = t.type
      WHERE t.is_shootable AND NOT d.is_blast_proof) AS reached
WHERE amount > 0 AND can_see(victim, origin);

CREATE SYSTEM forget_blasts IN blasting AS TRUNCATE blasts;
