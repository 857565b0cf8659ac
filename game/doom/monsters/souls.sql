-- Lost souls charge, and pain elementals spit them out.

CREATE FUNCTION charge_speed() RETURNS INTEGER RETURN fixed(20);
CREATE FUNCTION most_souls() RETURNS INTEGER RETURN 21;

-- The first spat soul that has yet to have its turn in this tic, or NULL if fewer than two are waiting.
CREATE FUNCTION next_spat_soul() RETURNS INTEGER
RETURN (SELECT CASE WHEN count(*) > 1 THEN min(p.entity) END
        FROM projectile AS p
        JOIN body AS b ON b.entity = p.entity
        WHERE p.entity > (SELECT wave_last FROM level) AND b.type = lost_soul_type());

CREATE SYSTEM start_charges IN attacking AS
UPDATE body AS b SET is_charging = TRUE FROM attacks AS a WHERE b.entity = a.entity AND a.action = 'skull_attack';

-- Doom: A_SkullAttack.
CREATE SYSTEM aim_charges IN attacking AS
UPDATE momentum AS m
SET x = along_x(charge_speed(), p.angle), y = along_y(charge_speed(), p.angle),
    z = climb_rate(minus(plus(goal.z, goal.height >> 1), p.z), rough_distance(p.x, p.y, goal.x, goal.y), charge_speed())
FROM attacks AS a
JOIN position AS p ON p.entity = a.entity
JOIN things AS goal ON goal.entity = a.target
WHERE m.entity = a.entity AND a.action = 'skull_attack';

-- Whether a wall, or a line that monsters may not pass, lies between a spitter and its soul. Boom: Check_Sides.
CREATE FUNCTION is_walled_off(from_x INTEGER, from_y INTEGER, to_x INTEGER, to_y INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT
               FROM cells_in_box(least(from_x, to_x), greatest(from_x, to_x), least(from_y, to_y),
                                 greatest(from_y, to_y)) AS c
               JOIN cell_lines AS k ON k.cell = c.cell
               JOIN lines AS l ON l.id = k.line
               WHERE (NOT l.is_two_sided OR l.is_impassable OR l.blocks_monsters)
                 AND l.west <= greatest(from_x, to_x) AND l.east >= least(from_x, to_x)
                 AND l.south <= greatest(from_y, to_y) AND l.north >= least(from_y, to_y)
                 AND is_behind(from_x, from_y, l.id) <> is_behind(to_x, to_y, l.id));

-- One ahead for an attack, and one to each other side on death, as long as the level has few enough.
-- Doom: A_PainAttack, A_PainDie and A_PainShootSkull.
CREATE FUNCTION spat_souls(spitter INTEGER, deed action)
RETURNS TABLE (quarter INTEGER, target INTEGER, x INTEGER, y INTEGER, z INTEGER) LANGUAGE sql AS $$
    SELECT quarter, target, plus(x, along_x(gap, direction)) AS soul_x, plus(y, along_y(gap, direction)) AS soul_y,
           plus(z, fixed(8))
    FROM (SELECT quarter, k.target, t.x, t.y, t.z, t.angle + deg(90) * quarter AS direction,
                 fixed(4) + 3 * (d.radius + soul.radius) / 2 AS gap
          FROM mind AS k
          JOIN things AS t ON t.entity = k.entity
          JOIN thing_defs AS d ON d.id = t.type
          JOIN thing_defs AS soul ON soul.id = lost_soul_type(),
          generate_series(0, 3) AS quarters (quarter)
          WHERE k.entity = spitter
            AND CASE WHEN quarter = 0 THEN deed = 'pain_attack' AND k.target IS NOT NULL
                     ELSE deed = 'pain_die' END) AS souls
    WHERE keeps_fault((SELECT comp_skull FROM ruleset)) OR NOT is_walled_off(x, y, soul_x, soul_y)
$$;

-- Boom has no limit.
CREATE FUNCTION room_for_souls() RETURNS BIGINT
RETURN CASE WHEN keeps_fault((SELECT comp_pain FROM ruleset))
            THEN most_souls() - (SELECT count(*) FROM body JOIN animation USING (entity) WHERE type = lost_soul_type())
            ELSE largest_count() END;

CREATE SYSTEM spit_souls IN special_acting
WHEN (NOT in_doom_order() AND EXISTS (SELECT FROM actions WHERE action IN ('pain_attack', 'pain_die'))) AS
INSERT INTO spawns (cause, shooter, quarry, type, arrival, x, y, z, is_friend)
SELECT entity, entity, target, lost_soul_type(), 'spat', x, y, z, is_friendly(entity)
FROM (SELECT a.entity, s.*, row_number() OVER (ORDER BY a.entity, s.quarter) AS nth
      FROM actions AS a, spat_souls(a.entity, a.action) AS s) AS souls
WHERE nth <= room_for_souls()
ORDER BY nth;
