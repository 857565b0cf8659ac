-- The actions that send a thing to another state if something holds. A jump to a state that does not exist is not made.

CREATE SYSTEM draw_for_jumps IN mbf_acting WHEN (in_doom_order()) AS
INSERT INTO draws SELECT entity, 'jump', first_nth() FROM actions WHERE action = 'random_jump';

-- MBF: A_RandomJump.
CREATE SYSTEM jump_by_chance IN mbf_acting WHEN (anyone_does('random_jump')) AS
INSERT INTO state_changes (entity, state)
SELECT c.entity, s.id
FROM calls AS c
JOIN state_defs AS s ON s.id = c.unknown1
WHERE c.action = 'random_jump' AND roll(c.entity, 'jump', first_nth()) < c.unknown2;

-- MBF21: A_JumpIfHealthBelow and the five others like it.
CREATE SYSTEM jump_on_conditions IN mbf_acting
WHEN (EXISTS (SELECT FROM actions WHERE action BETWEEN 'jump_if_health_below' AND 'jump_if_flags_set')) AS
INSERT INTO state_changes (entity, state)
SELECT c.entity, s.id
FROM calls AS c
JOIN state_defs AS s ON s.id = c.arg1
JOIN position AS p ON p.entity = c.entity
JOIN health AS h ON h.entity = c.entity
LEFT JOIN position AS goal
  ON goal.entity = CASE WHEN c.action IN ('jump_if_target_in_sight', 'jump_if_target_closer') THEN target_of(c.entity)
                        ELSE (SELECT quarry FROM projectile WHERE entity = c.entity) END
WHERE CASE WHEN c.action = 'jump_if_health_below' THEN h.points < c.arg2
           WHEN c.action = 'jump_if_flags_set' THEN named_flags(c.arg2, c.arg3) & ~flags_of(c.entity) = 0
           WHEN goal.entity IS NULL THEN FALSE
           WHEN c.action IN ('jump_if_target_closer', 'jump_if_tracer_closer')
               THEN rough_distance(p.x, p.y, goal.x, goal.y) < c.arg2
           WHEN c.action IN ('jump_if_target_in_sight', 'jump_if_tracer_in_sight')
               THEN is_in_view(c.entity, goal.entity, c.arg2) AND can_see(c.entity, goal.entity) END;
