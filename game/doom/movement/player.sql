-- From a player's command to the body's thrust, the height of the eyes, and the use key.

CREATE FUNCTION saw_pull() RETURNS INTEGER RETURN 2 * 50; -- twice the command to run
CREATE FUNCTION use_reach() RETURNS INTEGER RETURN fixed(64);

-- A chainsaw that bites overrides the command, and pulls forward. For a while after a teleport nothing works.
CREATE VIEW steering AS
SELECT pl.player, pl.entity, pl.life, p.z <= p.floor_z AS touches_ground,
       pl.life = 'alive' AND k.reaction_time = 0 AS can_move,
       CASE WHEN k.just_attacked THEN saw_pull() ELSE c.forward END AS ahead,
       CASE WHEN k.just_attacked THEN 0 ELSE c.strafe END AS aside,
       CASE WHEN k.just_attacked THEN p.angle ELSE wrap(p.angle + (c.turn::BIGINT << 16)) END AS new_angle,
       ahead <> 0 OR aside <> 0 AS wants_to_move
FROM players AS pl
JOIN commands AS c ON c.player = pl.player
JOIN position AS p ON p.entity = pl.entity
JOIN mind AS k ON k.entity = pl.entity
WHERE is_thinking(pl.player);

-- One row: what a command adds to a speed, at `thrust` for each of its units. Doom: P_Thrust.
CREATE FUNCTION thrust_of(ahead INTEGER, aside INTEGER, angle BIGINT, thrust INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER) LANGUAGE sql AS $$
    SELECT plus(along_x(ahead * thrust, angle), along_x(aside * thrust, angle - deg(90))),
           plus(along_y(ahead * thrust, angle), along_y(aside * thrust, angle - deg(90)))
$$;

-- Doom: P_MovePlayer.
CREATE SYSTEM apply_thrust IN player_motion AS
UPDATE momentum AS m
SET x = plus(m.x, t.x), y = plus(m.y, t.y)
FROM steering AS s, grip_of(s.entity) AS g, thrust_of(s.ahead, s.aside, s.new_angle, g.thrust) AS t
WHERE m.entity = s.entity AND s.can_move AND s.wants_to_move AND s.touches_ground;

CREATE SYSTEM start_walking IN player_motion AS
INSERT INTO state_changes (entity, state)
SELECT s.entity, d.see_state
FROM steering AS s
JOIN animation AS a ON a.entity = s.entity
JOIN thing_defs AS d ON d.id = player_type()
WHERE s.can_move AND s.wants_to_move AND a.state = d.spawn_state;

CREATE SYSTEM turn_players IN player_motion AS
UPDATE position AS p
SET angle = s.new_angle
FROM steering AS s
WHERE p.entity = s.entity AND s.can_move AND p.angle <> s.new_angle;

-- After a dip the eyes rise ever faster, and they never sink below half their height. A dead player's sink to the
-- floor. Doom: P_CalcHeight.
CREATE SYSTEM move_eyes IN player_motion AS
UPDATE players AS pl
SET is_walking = v.wants_to_move, is_on_ground = v.grounded, bob = v.new_bob,
    view_height = v.new_height, view_rise = v.new_rise,
    view_z = eye_level(v.z, v.ceiling_z, v.new_height, v.new_bob, v.grounded)
FROM (SELECT s.player, s.wants_to_move, p.z, p.ceiling_z,
             CASE WHEN s.can_move OR s.life <> 'alive' THEN s.touches_ground ELSE old.is_on_ground END AS grounded,
             bob_of(s.entity) AS new_bob,
             plus(old.view_height, old.view_rise) AS risen,
             CASE WHEN s.life <> 'alive' THEN greatest(old.view_height - fixed(1), fixed(6))
                  WHEN grounded THEN clamp(risen, eye_height() / 2, eye_height())
                  ELSE old.view_height END AS new_height,
             CASE WHEN risen > eye_height() THEN 0
                  WHEN risen < eye_height() / 2 THEN greatest(old.view_rise, 1)
                  ELSE old.view_rise END AS checked_rise,
             CASE WHEN s.life <> 'alive' THEN 0
                  WHEN NOT grounded THEN old.view_rise
                  WHEN checked_rise = 0 THEN 0
                  WHEN checked_rise = -fixed(1) / 4 THEN 1
                  ELSE plus(checked_rise, fixed(1) / 4) END AS new_rise
      FROM steering AS s
      JOIN players AS old ON old.player = s.player
      JOIN position AS p ON p.entity = s.entity) AS v
WHERE pl.player = v.player;

CREATE SYSTEM regain_control IN player_motion AS
UPDATE mind AS k
SET just_attacked = FALSE, reaction_time = greatest(k.reaction_time - 1, 0)
FROM players AS pl
WHERE k.entity = pl.entity AND (k.just_attacked OR k.reaction_time > 0) AND is_thinking(pl.player);

CREATE SYSTEM mourn IN player_motion WHEN (EXISTS (SELECT FROM players WHERE life <> 'alive')) AS
RUN SCHEDULE mourning;

-- How far each dead player has yet to turn to face the killer. Doom: P_DeathThink.
CREATE VIEW last_looks AS
SELECT pl.player, pl.entity,
       CASE WHEN killer.entity <> pl.entity THEN wrap_signed(bearing(p.x, p.y, killer.x, killer.y) - p.angle)
            ELSE 0 END AS remaining
FROM players AS pl
JOIN position AS p ON p.entity = pl.entity
LEFT JOIN position AS killer ON killer.entity = pl.attacker
WHERE pl.life <> 'alive' AND is_thinking(pl.player);

CREATE FUNCTION last_look_step() RETURNS INTEGER RETURN deg(90) / 18;

CREATE SYSTEM fade_last_flash IN mourning AS
UPDATE players AS pl
SET damage_flash = greatest(pl.damage_flash - 1, 0)
FROM last_looks AS l
WHERE pl.player = l.player AND abs(l.remaining::BIGINT) < last_look_step();

CREATE SYSTEM face_killer IN mourning AS
UPDATE position AS p
SET angle = wrap(p.angle + clamp(l.remaining, -last_look_step(), last_look_step()))
FROM last_looks AS l
WHERE p.entity = l.entity;

-- The lines in a player's reach that are special or shut.
CREATE FUNCTION usable_lines(at_x INTEGER, at_y INTEGER, angle BIGINT)
RETURNS TABLE (line INTEGER, rank BIGINT, passes_use BOOLEAN) LANGUAGE sql AS $$
    SELECT r.line, r.rank, s.line IS NOT NULL AND o.passes_use
    FROM line_crossings(at_x, at_y, along_x(use_reach(), angle), along_y(use_reach(), angle)) AS r
    JOIN openings AS o ON o.id = r.line
    LEFT JOIN special_lines AS s ON s.line = r.line
    WHERE s.line IS NOT NULL OR NOT o.has_back OR o.lintel <= o.sill
$$;

-- For each player who has just pressed the use key, the first of them that does not pass it on, and those before.
-- Doom: P_UseLines and PTR_UseTraverse.
CREATE VIEW lines_in_use AS
SELECT pl.entity, used.line, used.rank, is_behind(p.x, p.y, used.line) AS from_back,
       EXISTS (SELECT FROM special_lines WHERE line = used.line) AS is_special
FROM players AS pl
JOIN commands AS c ON c.player = pl.player
JOIN position AS p ON p.entity = pl.entity,
LATERAL (SELECT arg_min(line, rank) AS line, min(rank) AS rank
         FROM usable_lines(p.x, p.y, p.angle) WHERE NOT passes_use) AS last,
LATERAL (SELECT last.line, last.rank
         UNION ALL
         SELECT * FROM (SELECT line, min(rank) FROM usable_lines(p.x, p.y, p.angle)
                        WHERE passes_use AND rank <= coalesce(last.rank, last_rank()) GROUP BY line) AS passed
         WHERE in_boom()) AS used
WHERE pl.life = 'alive' AND c.use AND NOT pl.holds_use AND used.line IS NOT NULL AND is_thinking(pl.player);

CREATE PROCEDURE work_use_key() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM commands WHERE use) THEN
        INSERT INTO line_triggers (line, entity, kind, from_back)
        SELECT line, entity, 'use', from_back FROM lines_in_use WHERE is_special ORDER BY entity, rank, line;

        INSERT INTO sounds (sound, entity) SELECT 'noway', entity FROM lines_in_use WHERE NOT is_special;
    END IF;

    UPDATE players AS pl SET holds_use = c.use FROM commands AS c WHERE c.player = pl.player AND is_thinking(pl.player);
    IF in_doom_order() THEN
        CALL settle();
    END IF;
END $$;

CREATE SYSTEM use_lines IN player_actions
WHEN (EXISTS (SELECT FROM players AS pl JOIN commands AS c ON c.player = pl.player WHERE c.use <> pl.holds_use)) AS
CALL work_use_key();
