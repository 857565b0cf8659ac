-- The mods of the manual of version 0.1.0, as people will have copied them.

UPDATE weapon_defs SET pellet_count = 0, fire_sound = 'plasma' WHERE name = 'pistol';

CREATE OR REPLACE VIEW lightning_strikes AS
SELECT s.entity AS shooter, t.entity AS victim, t.x, t.y, t.z + t.height / 2 AS z
FROM shots AS s
JOIN position AS p ON p.entity = s.entity
JOIN things AS t ON rough_distance(p.x, p.y, t.x, t.y) < fixed(768)
WHERE s.name = 'pistol' AND t.is_shootable AND NOT t.is_player AND can_see(s.entity, t.entity);

CREATE OR REPLACE SYSTEM strike_with_lightning IN firing AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT victim, 10 + random_byte(victim, 9001) % 16, shooter, shooter FROM lightning_strikes;

CREATE OR REPLACE SYSTEM show_lightning IN firing AS
INSERT INTO spawns (cause, type, x, y, z) SELECT victim, bfg_flash_type(), x, y, z FROM lightning_strikes;

CREATE COMPONENT IF NOT EXISTS poison (poisoner INTEGER NOT NULL, tics INTEGER NOT NULL CHECK (tics >= 0));

CREATE OR REPLACE SYSTEM poison_wounds IN hurting AFTER add_up_hits BEFORE forget_wounds AS
INSERT INTO poison
SELECT w.victim, a.entity, 5 * 35
FROM wounds AS w
JOIN avatar AS a ON a.entity = w.last_attacker
ON CONFLICT DO NOTHING;

CREATE OR REPLACE SYSTEM cure_poison IN tic_start AS DELETE FROM poison WHERE tics = 0;

CREATE OR REPLACE SYSTEM age_poison IN tic_end AS UPDATE poison SET tics = tics - 1;

CREATE OR REPLACE SYSTEM suffer_poison IN tic_end AFTER age_poison AS
INSERT INTO hits (victim, amount, attacker) SELECT entity, 3, poisoner FROM poison WHERE tics % 35 = 0;

CREATE OR REPLACE FUNCTION brightness(rgb INTEGER) RETURNS INTEGER
RETURN ((rgb >> 16) * 77 + ((rgb >> 8) & 255) * 150 + (rgb & 255) * 29) >> 8;

CREATE OR REPLACE FUNCTION art.rgb(palette INTEGER, tone INTEGER) RETURNS INTEGER
RETURN (SELECT least(2 * brightness(rgb), 255) << 8 FROM art.tones WHERE id = palette * art.tone_count() + tone);

UPDATE weapon_defs SET pellet_count = 20 WHERE name = 'shotgun';

CREATE COMPONENT IF NOT EXISTS regrowth (points INTEGER NOT NULL);

CREATE OR REPLACE SYSTEM start_regrowing IN tic_start AS
INSERT INTO regrowth SELECT entity, 2 FROM players WHERE entity > 0 ON CONFLICT DO NOTHING;

CREATE OR REPLACE SYSTEM regrow IN tic_end AS
UPDATE players AS pl SET health = least(pl.health + r.points, 100) FROM regrowth AS r WHERE r.entity = pl.entity;

CREATE OR REPLACE SYSTEM regrow_bodies IN tic_end AFTER regrow AS
UPDATE health AS h SET points = pl.health FROM regrowth AS r JOIN players AS pl USING (entity) WHERE h.entity = r.entity;

CREATE OR REPLACE FUNCTION eye_height() RETURNS INTEGER RETURN fixed(30);
