-- The cast call that ends Doom II: each creature walks and attacks until a button kills it.

CREATE TABLE screen.cast_defs (
    place INTEGER PRIMARY KEY,
    type INTEGER NOT NULL REFERENCES thing_defs,
    name TEXT NOT NULL
);
INSERT INTO screen.cast_defs
SELECT v.place, t.id, v.mnemonic
FROM (VALUES
    (0, 'zombieman', 'CC_ZOMBIE'), (1, 'shotgun guy', 'CC_SHOTGUN'), (2, 'chaingunner', 'CC_HEAVY'),
    (3, 'imp', 'CC_IMP'), (4, 'demon', 'CC_DEMON'), (5, 'lost soul', 'CC_LOST'), (6, 'cacodemon', 'CC_CACO'),
    (7, 'hell knight', 'CC_HELL'), (8, 'baron of hell', 'CC_BARON'), (9, 'arachnotron', 'CC_ARACH'),
    (10, 'pain elemental', 'CC_PAIN'), (11, 'revenant', 'CC_REVEN'), (12, 'mancubus', 'CC_MANCU'),
    (13, 'arch-vile', 'CC_ARCH'), (14, 'spider mastermind', 'CC_SPIDER'), (15, 'cyberdemon', 'CC_CYBER'),
    (16, 'player', 'CC_HERO')
) AS v (place, creature, mnemonic)
JOIN thing_defs AS t ON t.name = v.creature;

-- Nothing is fired on this stage, so each attack is only heard.
CREATE TABLE screen.cast_sounds (action action PRIMARY KEY, sound sound NOT NULL);
INSERT INTO screen.cast_sounds VALUES
    ('pos_attack', 'pistol'), ('spos_attack', 'shotgn'), ('cpos_attack', 'shotgn'), ('troop_attack', 'claw'),
    ('sarg_attack', 'sgtatk'), ('skull_attack', 'sklatk'), ('head_attack', 'firsht'), ('bruis_attack', 'firsht'),
    ('bspi_attack', 'plasma'), ('pain_attack', 'sklatk'), ('skel_whoosh', 'skeswg'), ('skel_fist', 'skepch'),
    ('skel_missile', 'skeatk'), ('fat_attack1', 'firsht'), ('fat_attack2', 'firsht'), ('fat_attack3', 'firsht'),
    ('vile_start', 'vilatk'), ('cyber_attack', 'rlaunc');

SET origin = 'state';

-- One row during the cast call. It walks for twelve frames, and then attacks for at most twelve.
CREATE TABLE screen.performer (
    place INTEGER NOT NULL,
    state INTEGER NOT NULL,
    tics INTEGER NOT NULL DEFAULT 0, -- spent in the state
    frames INTEGER NOT NULL DEFAULT 0,
    prefers_melee BOOLEAN NOT NULL DEFAULT FALSE,
    is_dying BOOLEAN NOT NULL DEFAULT FALSE
);

SET origin = 'built_in';

CREATE VIEW screen.performance AS
SELECT p.*, screen.text_or(c.name, t.name) AS name, t.see_state, t.death_state, t.see_sound, t.death_sound, s.action,
       p.tics >= CASE WHEN s.tics < 0 THEN 15 ELSE s.tics END AS is_due,
       s.tics < 0 OR s.next_state = 0 AS is_last,
       CASE WHEN p.is_dying OR p.frames < 11 THEN s.next_state
            WHEN p.frames = 11 THEN coalesce(nullif(CASE WHEN p.prefers_melee THEN t.melee_state END, 0),
                                             nullif(t.missile_state, 0), t.melee_state)
            WHEN p.frames = 23 OR s.next_state = t.spawn_state THEN t.see_state
            ELSE s.next_state END AS next_state
FROM screen.performer AS p
JOIN screen.cast_defs AS c ON c.place = p.place
JOIN thing_defs AS t ON t.id = c.type
JOIN state_defs AS s ON s.id = p.state;

CREATE PROCEDURE screen.call_performer(earliest INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE screen.performer;
    INSERT INTO screen.performer (place, state)
    SELECT c.place, t.see_state
    FROM screen.cast_defs AS c JOIN thing_defs AS t ON t.id = c.type
    ORDER BY c.place < earliest, c.place
    LIMIT 1;
    INSERT INTO sounds (sound) SELECT see_sound FROM screen.performance;
END $$;

-- Doom: F_CastTicker.
CREATE PROCEDURE screen.perform() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.performer SET tics = tics + 1;
    IF screen.is_hurried() AND (SELECT NOT is_dying FROM screen.performer) THEN
        INSERT INTO sounds (sound) SELECT death_sound FROM screen.performance;
        UPDATE screen.performer SET state = (SELECT death_state FROM screen.performance), tics = 0, is_dying = TRUE;
    ELSIF (SELECT is_due AND is_last FROM screen.performance) THEN
        CALL screen.call_performer((SELECT place + 1 FROM screen.performer));
    ELSIF (SELECT is_due FROM screen.performance) THEN
        UPDATE screen.performer AS p
        SET state = now.next_state, tics = 0, prefers_melee = p.prefers_melee <> (p.frames = 11),
            frames = CASE WHEN p.frames > 11 AND now.next_state = now.see_state THEN 0 ELSE p.frames + 1 END
        FROM screen.performance AS now;
        INSERT INTO sounds (sound)
        SELECT c.sound FROM screen.performance AS p JOIN screen.cast_sounds AS c ON c.action = p.action;
    END IF;
END $$;

CREATE VIEW screen.cast_pictures AS
SELECT screen.backdrop_layer() AS layer, 'BOSSBACK' AS picture, screen.centred('BOSSBACK') AS x, 0 AS y
FROM screen.shown_stage
WHERE stage = 'cast';

CREATE VIEW screen.cast_texts AS
SELECT screen.label_layer() AS layer, p.name AS words, NULL::INTEGER AS x, 180 AS y, 0 AS spacing
FROM screen.shown_stage AS i, screen.performance AS p
WHERE i.stage = 'cast';

-- The performer from the front, standing at (160, 170).
CREATE VIEW screen.cast_dots AS
SELECT screen.scenery_layer() AS layer, 160 - v.left_offset + across AS x, 170 - v.top_offset + post.top + down AS y,
       get_byte(t.bytes, post.first_texel + down) AS colour
FROM screen.shown_stage AS i
CROSS JOIN wad.texels AS t
CROSS JOIN screen.performer AS p
JOIN art.state_frames AS f ON f.state = p.state
JOIN art.sprite_views AS v ON v.id = f.sprite_frame * 8
CROSS JOIN generate_series(0, v.width - 1) AS places (across)
JOIN wad.columns AS c ON c.id = v.first_column + CASE WHEN v.is_mirrored THEN v.width - 1 - across ELSE across END
CROSS JOIN generate_series(c.first_post, c.last_post) AS posts (post_id)
JOIN wad.posts AS post ON post.id = post_id
CROSS JOIN generate_series(0, post.length - 1) AS texels (down)
WHERE i.stage = 'cast';
