-- The face on the status bar. A mood lasts for its time, unless one that is at least as pressing takes over.

CREATE TYPE mood AS ENUM ('calm', 'godlike', 'raging', 'stung', 'attacked', 'gleeful', 'dead');

CREATE TABLE mood_defs (mood mood PRIMARY KEY, tics INTEGER NOT NULL CHECK (tics > 0));
INSERT INTO mood_defs VALUES
    ('calm', 17), ('godlike', 1), ('raging', 1), ('stung', 35), ('attacked', 35), ('gleeful', 70), ('dead', 1);

SET origin = 'state';

CREATE TABLE faces (
    player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    picture TEXT NOT NULL DEFAULT 'STFST00'
);

CREATE TABLE moods (
    player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    mood mood NOT NULL DEFAULT 'calm',
    since INTEGER NOT NULL DEFAULT -1,    -- the tic in which it was last felt
    expires INTEGER NOT NULL DEFAULT 0,
    known_health INTEGER NOT NULL,
    firing_tics INTEGER NOT NULL DEFAULT 0
);

SET origin = 'built_in';

CREATE SYSTEM give_faces IN player_entry AS
INSERT INTO faces (player) SELECT player FROM entrances ON CONFLICT DO NOTHING;

CREATE SYSTEM calm_moods IN player_entry AS
INSERT INTO moods (player, known_health)
SELECT pl.player, pl.health FROM entrances AS e JOIN players AS pl USING (player)
ON CONFLICT (player) DO UPDATE SET mood = 'calm', since = -1, expires = 0, firing_tics = 0;

-- Doom: ST_updateFaceWidget.
CREATE SYSTEM change_moods IN tic_end AS
UPDATE moods AS m
SET mood = CASE WHEN f.takes_over THEN f.mood ELSE m.mood END,
    since = CASE WHEN f.takes_over THEN level_time() ELSE m.since END,
    expires = CASE WHEN f.takes_over THEN level_time() + d.tics ELSE m.expires END,
    firing_tics = f.firing_tics
FROM (SELECT m.player,
             CASE WHEN h.is_firing THEN least(m.firing_tics, largest_count()) + 1 ELSE 0 END AS firing_tics,
             CASE WHEN pl.health = 0 THEN 'dead'
                  WHEN h.has_new_weapon THEN 'gleeful'
                  WHEN pl.damage_flash > 0 AND pl.attacker <> pl.entity THEN 'attacked'
                  WHEN pl.damage_flash > 0 THEN 'stung'
                  WHEN h.is_firing AND m.firing_tics >= seconds_as_tics(2) THEN 'raging'
                  WHEN pl.is_god OR has_power(pl.player, 'invulnerability') THEN 'godlike'
                  ELSE 'calm' END::mood AS feeling,
             feeling AS mood,
             m.expires <= level_time() OR (feeling >= m.mood AND feeling <> 'calm') AS takes_over
      FROM moods AS m
      JOIN players AS pl ON pl.player = m.player
      JOIN hands AS h ON h.player = m.player) AS f
JOIN mood_defs AS d ON d.mood = f.mood
WHERE m.player = f.player;

-- There are five degrees of injury. The attacked look towards the attacker. A quirk kept on purpose: the face
-- of shock needs a rise in health, where a fall was meant.
CREATE VIEW expressions AS
SELECT m.player,
       ((100 - clamp(pl.health, 0, 100)) * 5 / 101)::TEXT AS injury,
       wrap_signed(bearing(p.x, p.y, foe.x, foe.y) - p.angle) AS foe_angle,
       CASE WHEN m.mood = 'dead' THEN 'STFDEAD0'
            WHEN m.mood = 'godlike' THEN 'STFGOD0'
            WHEN m.mood = 'gleeful' THEN 'STFEVL' || injury
            WHEN m.mood = 'calm' THEN 'STFST' || injury || (roll(pl.entity, 'face_glance') % 3)::TEXT
            WHEN m.mood <> 'raging' AND pl.health::BIGINT - m.known_health > 20 THEN 'STFOUCH' || injury
            WHEN m.mood = 'attacked' AND foe_angle >= deg(45) THEN 'STFTL' || injury || '0'
            WHEN m.mood = 'attacked' AND foe_angle <= -deg(45) THEN 'STFTR' || injury || '0'
            ELSE 'STFKILL' || injury END AS picture
FROM moods AS m
JOIN players AS pl ON pl.player = m.player
JOIN position AS p ON p.entity = pl.entity
LEFT JOIN position AS foe ON foe.entity = pl.attacker
WHERE m.since = level_time();

CREATE PROCEDURE pull_faces() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE faces AS f SET picture = e.picture
    FROM expressions AS e WHERE f.player = e.player AND f.picture <> e.picture;
    UPDATE moods AS m SET known_health = pl.health FROM players AS pl WHERE pl.player = m.player;
    UPDATE hands SET has_new_weapon = FALSE WHERE has_new_weapon;
END $$;

CREATE SYSTEM show_moods IN tic_end WHEN (EXISTS (SELECT FROM moods WHERE since = level_time())) AS CALL pull_faces();
