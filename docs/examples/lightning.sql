-- A weapon: the pistol throws lightning at every monster that its holder can see nearby.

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
