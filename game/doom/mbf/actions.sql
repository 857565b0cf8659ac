-- The actions of MBF and MBF21 take arguments from their state. These are the simple ones, and the other files of this
-- folder have the rest. An argument names a type of thing by DeHackEd's number, which is one more than its id.

-- For the arguments that are not 0 when a state leaves them out.
CREATE TABLE usual_arguments (
    action action PRIMARY KEY,
    arg1 INTEGER NOT NULL, arg2 INTEGER NOT NULL, arg3 INTEGER NOT NULL, arg4 INTEGER NOT NULL, arg5 INTEGER NOT NULL
);
INSERT INTO usual_arguments VALUES
    ('monster_bullet_attack', 0, 0,  1,        3, 5),
    ('monster_melee_attack',  3, 8,  0,        0, 0),
    ('find_tracer',           0, 10, 0,        0, 0),
    ('weapon_bullet_attack',  0, 0,  1,        5, 3),
    ('weapon_melee_attack',   2, 10, fixed(1), 0, 0);

CREATE VIEW arguments AS
SELECT s.id AS state, coalesce(x.unknown1, 0) AS unknown1, coalesce(x.unknown2, 0) AS unknown2,
       coalesce(x.arg1, u.arg1, 0) AS arg1, coalesce(x.arg2, u.arg2, 0) AS arg2, coalesce(x.arg3, u.arg3, 0) AS arg3,
       coalesce(x.arg4, u.arg4, 0) AS arg4, coalesce(x.arg5, u.arg5, 0) AS arg5, coalesce(x.arg6, 0) AS arg6,
       coalesce(x.arg7, 0) AS arg7, coalesce(x.arg8, 0) AS arg8
FROM state_defs AS s
LEFT JOIN state_arguments AS x ON x.state = s.id
LEFT JOIN usual_arguments AS u ON u.action = s.action;

CREATE VIEW calls AS
SELECT a.entity, a.action, x.*
FROM actions AS a
JOIN animation AS n ON n.entity = a.entity
JOIN arguments AS x ON x.state = n.state;

-- MBF21 gives angles as degrees in fixed point, and rounds them in two ways. MBF21: FixedToAngle is the first.
CREATE FUNCTION rough_angle(degrees BIGINT) RETURNS BIGINT RETURN wrap((degrees * deg(1)) >> 16);
CREATE FUNCTION exact_angle(degrees BIGINT) RETURNS BIGINT RETURN degrees * 65536 / 360;

-- A pitch is an angle downward. MBF21: AngleToSlope.
CREATE FUNCTION slope_of(pitch BIGINT) RETURNS INTEGER RETURN tangent(-clamp(pitch, 1 - deg(90), deg(90)));

-- A fault kept on purpose: MBF divides a negative angle as if it had no sign, which adds 256 degrees to it.
CREATE FUNCTION whole_angle(degrees BIGINT) RETURNS BIGINT
RETURN CASE WHEN degrees >= 0 THEN deg(degrees) ELSE deg(256) + deg(degrees + 1) - deg(1) END;

-- States of no tics let a thing do one action many times in a tic, and each time must have dice of its own.
CREATE FUNCTION first_nth() RETURNS INTEGER RETURN (SELECT (mbf_rounds & 0xFFFF) * 256 FROM level);

CREATE PROCEDURE count_mbf_round() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE level SET mbf_rounds = plus(mbf_rounds, 1);
END $$;

CREATE SYSTEM act_as_told IN special_acting
WHEN (in_mbf() AND EXISTS (SELECT FROM actions WHERE is_mbf_action(action))) AS
RUN SCHEDULE mbf_acting;

CREATE SYSTEM count_acting_round IN mbf_acting AS CALL count_mbf_round();

-- MBF: A_Die.
CREATE SYSTEM die IN mbf_acting WHEN (anyone_does('die')) AS
INSERT INTO hits (victim, amount)
SELECT a.entity, h.points FROM actions AS a JOIN health AS h ON h.entity = a.entity WHERE a.action = 'die';

-- MBF: A_Detonate and A_RadiusDamage.
CREATE SYSTEM detonate IN mbf_acting WHEN (anyone_does('detonate') OR anyone_does('radius_damage')) AS
INSERT INTO blasts (origin, attacker, strength, reach)
SELECT c.entity, target_of(c.entity), CASE c.action WHEN 'detonate' THEN d.damage ELSE c.arg1 END,
       CASE c.action WHEN 'radius_damage' THEN c.arg2 END
FROM calls AS c
JOIN body AS b ON b.entity = c.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE c.action IN ('detonate', 'radius_damage');

-- MBF: A_Turn and A_Face.
CREATE SYSTEM turn_as_told IN mbf_acting WHEN (anyone_does('turn') OR anyone_does('face')) AS
UPDATE position AS p
SET angle = wrap(CASE c.action WHEN 'turn' THEN p.angle ELSE 0 END + whole_angle(c.unknown1))
FROM calls AS c
WHERE p.entity = c.entity AND c.action IN ('turn', 'face');

-- MBF: A_Stop.
CREATE SYSTEM halt IN mbf_acting WHEN (anyone_does('stop')) AS
UPDATE momentum AS m SET x = 0, y = 0, z = 0 FROM actions AS a WHERE m.entity = a.entity AND a.action = 'stop';

-- MBF: A_PlaySound.
CREATE SYSTEM play_sounds IN mbf_acting WHEN (anyone_does('play_sound')) AS
INSERT INTO sounds (sound, entity)
SELECT sound_numbered(unknown1), CASE WHEN unknown2 = 0 THEN entity END FROM calls WHERE action = 'play_sound';

-- MBF21: A_NoiseAlert.
CREATE SYSTEM raise_alarms IN mbf_acting WHEN (anyone_does('noise_alert')) AS
INSERT INTO noises (maker, origin)
SELECT target_of(entity) AS maker, entity FROM actions WHERE action = 'noise_alert' AND maker IS NOT NULL;

-- MBF: A_Spawn.
CREATE SYSTEM spawn_above IN mbf_acting WHEN (anyone_does('spawn')) AS
INSERT INTO spawns (cause, type, x, y, z, is_friend)
SELECT c.entity, d.id, t.x, t.y, plus(t.z, c.unknown2::BIGINT << 16),
       CASE WHEN (SELECT comp_friendlyspawn FROM ruleset) THEN t.is_friend END
FROM calls AS c
JOIN things AS t ON t.entity = c.entity
JOIN thing_defs AS d ON d.id = minus(c.unknown1, 1)
WHERE c.action = 'spawn';

-- One row: a vector that is given as so far ahead and so far to the left.
CREATE FUNCTION turned(ahead INTEGER, aside INTEGER, facing BIGINT) RETURNS TABLE (x INTEGER, y INTEGER)
LANGUAGE sql AS $$
    SELECT minus(along_x(ahead, facing), along_y(aside, facing)), plus(along_y(ahead, facing), along_x(aside, facing))
$$;

-- A missile that another missile spawns takes over that one's shooter and quarry. MBF21: A_SpawnObject.
CREATE SYSTEM spawn_objects IN mbf_acting WHEN (anyone_does('spawn_object')) AS
INSERT INTO spawns (cause, type, x, y, z, angle, momentum_x, momentum_y, momentum_z, shooter, quarry)
SELECT c.entity, d.id, plus(t.x, gap.x), plus(t.y, gap.y), plus(t.z, c.arg5), way.angle, push.x, push.y, c.arg8,
       CASE WHEN NOT (d.is_missile OR d.bounces) THEN NULL
            WHEN own.is_missile OR own.bounces THEN coalesce(target_of(c.entity), 0)
            ELSE c.entity END,
       CASE WHEN own.is_missile OR own.bounces THEN shot.quarry ELSE target_of(c.entity) END
FROM calls AS c
JOIN things AS t ON t.entity = c.entity
JOIN thing_defs AS own ON own.id = t.type
JOIN thing_defs AS d ON d.id = minus(c.arg1, 1)
LEFT JOIN projectile AS shot ON shot.entity = c.entity,
LATERAL (SELECT wrap(t.angle + exact_angle(c.arg2)) AS angle) AS way,
turned(c.arg3, c.arg4, way.angle) AS gap,
turned(c.arg6, c.arg7, way.angle) AS push
WHERE c.action = 'spawn_object';

-- MBF21: A_HealChase.
CREATE SYSTEM heal_as_told IN raising WHEN (in_mbf()) AS
UPDATE raisings AS r
SET pose = coalesce((SELECT id FROM state_defs WHERE id = c.arg1), c.state), sound = sound_numbered(c.arg2)
FROM calls AS c
WHERE c.entity = r.healer AND c.action = 'heal_chase';

SET origin = 'state';

-- The states whose special works only once, and has. That holds for all things, and for the rest of the level.
CREATE TABLE spent_states (state INTEGER PRIMARY KEY);

SET origin = 'built_in';

CREATE VIEW line_effects AS
SELECT c.entity, c.state, c.unknown1 & 0xFFFF AS special, ((c.unknown2::BIGINT + 0x8000) & 0xFFFF) - 0x8000 AS tag
FROM calls AS c
WHERE c.action = 'line_effect' AND c.state NOT IN (SELECT state FROM spent_states);

-- A special and a tag, set off as if by the map's first line. MBF: A_LineEffect.
CREATE PROCEDURE take_line_effects() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO line_triggers (line, entity, kind, special, tag)
    SELECT 0, entity, 'use', special, tag FROM line_effects ORDER BY entity;
    CALL define_generalized_lines();

    INSERT INTO spent_states
    SELECT DISTINCT e.state FROM line_effects AS e JOIN line_rules AS d ON d.id = e.special WHERE NOT d.repeats;
END $$;

CREATE SYSTEM take_line_effects IN mbf_acting WHEN (anyone_does('line_effect')) AS CALL take_line_effects();

CREATE SYSTEM renew_line_effects IN level_start AS TRUNCATE spent_states;
