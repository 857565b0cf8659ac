-- What each attack does, as rows, and the systems that carry them out.

-- An attack with a blow uses it if the target is in reach, and otherwise throws its missiles.
CREATE TABLE attack_defs (
    action action PRIMARY KEY,
    faces_target BOOLEAN NOT NULL DEFAULT TRUE,
    turn BIGINT NOT NULL DEFAULT 0,                     -- after facing
    die INTEGER NOT NULL DEFAULT 1 CHECK (die > 0),     -- a blow or a bullet does 1 to `die` times `damage`
    damage INTEGER NOT NULL DEFAULT 0,
    has_blow BOOLEAN NOT NULL DEFAULT FALSE,
    blow_sound sound NOT NULL DEFAULT 'none',
    bullets INTEGER NOT NULL DEFAULT 0 CHECK (bullets >= 0),
    persistence INTEGER                                 -- of 256: the odds that a burst goes on without a target
);

INSERT INTO attack_defs (action) VALUES
    ('face_target'), ('skel_whoosh'), ('skel_missile'), ('fat_raise'), ('fat_attack3'), ('bspi_attack'),
    ('cyber_attack'), ('skull_attack'), ('pain_attack'), ('vile_target'), ('vile_attack');
INSERT INTO attack_defs (action, turn) VALUES ('fat_attack1', deg(90) / 8), ('fat_attack2', -deg(90) / 8);
INSERT INTO attack_defs (action, persistence) VALUES ('cpos_refire', 40), ('spid_refire', 10);
INSERT INTO attack_defs (action, bullets, die, damage) VALUES
    ('pos_attack',  1, 5, 3),
    ('spos_attack', 3, 5, 3),
    ('cpos_attack', 1, 5, 3);
INSERT INTO attack_defs (action, has_blow, die, damage, blow_sound, faces_target) VALUES
    ('troop_attack', TRUE, 8,  3,  'claw',   TRUE),
    ('sarg_attack',  TRUE, 10, 4,  'none',   TRUE),
    ('head_attack',  TRUE, 6,  10, 'none',   TRUE),
    ('bruis_attack', TRUE, 8,  10, 'claw',   FALSE),
    ('skel_fist',    TRUE, 10, 6,  'skepch', TRUE);

CREATE TABLE attack_missiles (
    action action NOT NULL REFERENCES attack_defs,
    nth INTEGER NOT NULL DEFAULT 1,
    type INTEGER NOT NULL REFERENCES thing_defs,
    veer BIGINT NOT NULL DEFAULT 0,
    lift INTEGER NOT NULL DEFAULT 0,
    has_head_start BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX ON attack_missiles (action);

INSERT INTO attack_missiles (action, type) VALUES
    ('troop_attack', type_named('imp fireball')),
    ('head_attack',  type_named('cacodemon fireball')),
    ('bruis_attack', type_named('baron fireball')),
    ('bspi_attack',  type_named('arachnotron bolt')),
    ('cyber_attack', type_named('rocket'));
INSERT INTO attack_missiles (action, type, lift, has_head_start) VALUES
    ('skel_missile', type_named('revenant missile'), fixed(16), TRUE);
INSERT INTO attack_missiles (action, nth, veer, type)
SELECT action::action, nth, deg(90) / 16 * sixteenths, type_named('mancubus fireball')
FROM (VALUES ('fat_attack1', 1, 0), ('fat_attack1', 2, 2),
             ('fat_attack2', 1, 0), ('fat_attack2', 2, -4),
             ('fat_attack3', 1, -1), ('fat_attack3', 2, 1)) AS volleys (action, nth, sixteenths);

SET origin = 'state';

CREATE TABLE attacks (
    entity INTEGER NOT NULL,
    action action NOT NULL,
    target INTEGER NOT NULL,
    lands_blow BOOLEAN NOT NULL DEFAULT FALSE
);

SET origin = 'built_in';

CREATE SYSTEM begin_attacks IN special_acting AS
INSERT INTO attacks (entity, action, target)
SELECT a.entity, a.action, goal.entity
FROM actions AS a
JOIN attack_defs AS d ON d.action = a.action
LEFT JOIN mind AS k ON k.entity = a.entity
JOIN position AS goal ON goal.entity = CASE WHEN in_mbf() THEN target_of(a.entity) ELSE k.target END
WHERE in_mbf() OR NOT is_mbf_action(a.action);

CREATE PROCEDURE make_attacks() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE attacking;
    TRUNCATE attacks;
END $$;

CREATE SYSTEM attack IN special_acting WHEN (EXISTS (SELECT FROM attacks)) AS CALL make_attacks();

CREATE SYSTEM reach_targets IN attacking
WHEN (EXISTS (SELECT FROM attacks JOIN attack_defs USING (action) WHERE has_blow)) AS
UPDATE attacks AS a
SET lands_blow = TRUE
FROM attack_defs AS d, body AS b
JOIN thing_defs AS own ON own.id = b.type
WHERE d.action = a.action AND d.has_blow AND b.entity = a.entity AND NOT are_friends(a.entity, a.target)
  AND is_in_melee_range(a.entity, a.target, own.melee_range) AND can_see(a.entity, a.target);

CREATE SYSTEM draw_for_facing IN attacking WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT x.entity, x.reason, x.nth
FROM attacks AS a
JOIN attack_defs AS d ON d.action = a.action
JOIN body AS goal ON goal.entity = a.target,
draws_of('blurred_aim', a.entity, 0) AS x
WHERE d.faces_target AND goal.is_shadow
ORDER BY x.place;

-- Doom: A_FaceTarget.
CREATE SYSTEM face_targets IN attacking AS
UPDATE position AS p
SET angle = wrap(bearing(p.x, p.y, goal.x, goal.y) + d.turn
                 + CASE WHEN goal.is_shadow THEN blur(a.entity) ELSE 0 END)
FROM attacks AS a
JOIN attack_defs AS d ON d.action = a.action
JOIN things AS goal ON goal.entity = a.target
WHERE p.entity = a.entity AND d.faces_target;

CREATE SYSTEM leave_ambush IN attacking AS
UPDATE mind AS k SET is_ambusher = FALSE FROM attacks AS a WHERE k.entity = a.entity AND k.is_ambusher;

CREATE FUNCTION attack_damage(attacker INTEGER, deed action, nth INTEGER) RETURNS INTEGER
RETURN (SELECT (roll(attacker, 'attack_damage', nth) % die + 1) * damage FROM attack_defs WHERE action = deed);

CREATE SYSTEM draw_for_damage IN attacking WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, stream)
SELECT entity, 'attack_damage', stream_of(action) FROM attacks WHERE lands_blow;

-- Doom: A_TroopAttack, A_SargAttack, A_HeadAttack, A_BruisAttack and A_SkelFist.
CREATE SYSTEM land_blows IN attacking AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT target, attack_damage(entity, action, 0), entity, entity FROM attacks WHERE lands_blow;

CREATE SYSTEM sound_blows IN attacking AS
INSERT INTO sounds (sound, entity)
SELECT d.blow_sound, a.entity FROM attacks AS a JOIN attack_defs AS d ON d.action = a.action WHERE a.lands_blow;

CREATE SYSTEM throw_missiles IN attacking WHEN (NOT in_doom_order()) AS
INSERT INTO spawns (cause, shooter, quarry, type, arrival, veer, has_head_start,
                    x, y, z, angle, momentum_x, momentum_y, momentum_z, sound, haste)
SELECT a.entity, a.entity, a.target, v.type, 'launched', v.veer, v.has_head_start, m.*
FROM attacks AS a
JOIN attack_missiles AS v ON v.action = a.action,
aimed_missile(a.entity, a.target, v.type, v.lift, v.nth) AS m
WHERE NOT a.lands_blow;

CREATE FUNCTION monster_slope(gunner INTEGER, facing BIGINT) RETURNS INTEGER
RETURN coalesce((SELECT slope FROM aim(gunner, facing, bullet_range())), 0);

-- One row for `hitscans`. Doom: A_PosAttack, A_SPosAttack and A_CPosAttack.
CREATE FUNCTION monster_bullet(gunner INTEGER, deed action, nth INTEGER, facing BIGINT, rise INTEGER)
RETURNS TABLE (shooter INTEGER, pellet INTEGER, angle BIGINT, slope INTEGER, reach INTEGER, damage INTEGER)
LANGUAGE sql AS $$
    SELECT gunner, nth, wrap(facing + spread(gunner, 'pellet_spread', nth) * stray_angle()), rise, bullet_range(),
           attack_damage(gunner, deed, nth)
$$;

CREATE SYSTEM fire_bullets IN attacking
WHEN (NOT in_doom_order() AND EXISTS (SELECT FROM attacks JOIN attack_defs USING (action) WHERE bullets > 0)) AS
INSERT INTO hitscans (shooter, pellet, angle, slope, reach, damage)
SELECT b.*
FROM (SELECT a.entity, a.action, d.bullets, p.angle, monster_slope(a.entity, p.angle) AS slope
      FROM attacks AS a
      JOIN attack_defs AS d ON d.action = a.action
      JOIN position AS p ON p.entity = a.entity
      WHERE d.bullets > 0) AS s,
generate_series(1, s.bullets) AS pellets (pellet),
monster_bullet(s.entity, s.action, pellet, s.angle, s.slope) AS b;

CREATE SYSTEM draw_for_bursts IN special_acting WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, stream)
SELECT entity, 'refire', stream_of(action) FROM actions JOIN attack_defs USING (action) WHERE persistence IS NOT NULL;

-- Not among `attacking`, since a burst must also end when its target is gone. Doom: A_CPosRefire and A_SpidRefire.
CREATE SYSTEM end_bursts IN special_acting
WHEN (EXISTS (SELECT FROM actions JOIN attack_defs USING (action) WHERE persistence IS NOT NULL)) AS
INSERT INTO state_changes (entity, state)
SELECT a.entity, own.see_state
FROM actions AS a
JOIN attack_defs AS d ON d.action = a.action
JOIN mind AS k ON k.entity = a.entity
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS own ON own.id = b.type
LEFT JOIN health AS h ON h.entity = k.target
WHERE d.persistence IS NOT NULL AND roll(a.entity, 'refire') >= d.persistence
  AND NOT (coalesce(h.points, 0) > 0 AND can_see(a.entity, k.target));
