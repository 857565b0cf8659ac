-- The sounds that things make as they act.

-- A loud one is heard everywhere.
CREATE TABLE action_sounds (action action PRIMARY KEY, sound sound NOT NULL, is_loud BOOLEAN NOT NULL DEFAULT FALSE);
INSERT INTO action_sounds (action, sound) VALUES
    ('xscream', 'slop'), ('pos_attack', 'pistol'), ('spos_attack', 'shotgn'), ('cpos_attack', 'shotgn'),
    ('vile_start', 'vilatk'), ('start_fire', 'flamst'), ('fire_crackle', 'flame'), ('skel_whoosh', 'skeswg'),
    ('fat_raise', 'manatk'), ('metal', 'metal'), ('baby_metal', 'bspwlk'), ('hoof', 'hoof'), ('spawn_sound', 'boscub');
INSERT INTO action_sounds (action, sound, is_loud) VALUES
    ('brain_awake', 'bossit', TRUE), ('brain_pain', 'bospn', TRUE), ('brain_scream', 'bosdth', TRUE);

-- Sounds that stand in for each other at random.
CREATE TABLE sound_variants (
    family sound NOT NULL,
    sound sound PRIMARY KEY
);
CREATE INDEX ON sound_variants (family);
INSERT INTO sound_variants (family, sound) VALUES
    ('posit1', 'posit1'), ('posit1', 'posit2'), ('posit1', 'posit3'), ('bgsit1', 'bgsit1'), ('bgsit1', 'bgsit2'),
    ('podth1', 'podth1'), ('podth1', 'podth2'), ('podth1', 'podth3'), ('bgdth1', 'bgdth1'), ('bgdth1', 'bgdth2');

CREATE FUNCTION has_variants(voice sound) RETURNS BOOLEAN
RETURN EXISTS (SELECT FROM sound_variants WHERE sound = voice);

CREATE FUNCTION varied(voice sound, thing INTEGER) RETURNS sound
RETURN coalesce((SELECT CASE WHEN in_doom_order()
                             THEN (min(own.family::INTEGER)
                                   + roll(thing, 'voice') % nullif(count(*), 0))::INTEGER::sound
                             ELSE arg_max(other.sound, roll(thing, 'voice', other.sound::INTEGER)) END
                 FROM sound_variants AS own
                 JOIN sound_variants AS other ON other.family = own.family
                 WHERE own.sound = voice), voice);

CREATE SYSTEM sound_actions IN special_acting AS
INSERT INTO sounds (sound, entity)
SELECT s.sound, CASE WHEN NOT s.is_loud THEN a.entity END
FROM actions AS a
JOIN action_sounds AS s ON s.action = a.action;

CREATE SYSTEM draw_for_screams IN special_acting WHEN (in_doom_order()) AS
INSERT INTO draws (entity, reason, stream)
SELECT a.entity, 'voice', 'scream'
FROM actions AS a
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE a.action = 'scream' AND has_variants(d.death_sound);

-- Doom: A_Pain, A_Scream and A_PlayerScream.
CREATE SYSTEM cry_out IN special_acting AS
INSERT INTO sounds (sound, entity)
SELECT CASE WHEN a.action = 'pain' THEN d.pain_sound
            WHEN a.action = 'skull_attack' THEN d.attack_sound
            WHEN a.action = 'player_scream' AND h.points < -50 AND is_commercial() THEN 'pdiehi'
            ELSE varied(d.death_sound, a.entity) END,
       CASE WHEN NOT (a.action = 'scream' AND d.is_loud) THEN a.entity END
FROM actions AS a
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS d ON d.id = b.type
JOIN health AS h ON h.entity = a.entity
WHERE a.action IN ('pain', 'scream', 'player_scream', 'skull_attack');
