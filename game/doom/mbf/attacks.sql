-- Monsters' attacks whose figures are arguments. Their rows of attack_defs only make them face their target.

INSERT INTO attack_defs (action) VALUES
    ('scratch'), ('beta_skull_attack'), ('monster_melee_attack'), ('monster_projectile'), ('monster_bullet_attack');

CREATE SYSTEM attack_as_told IN attacking
WHEN (in_mbf() AND EXISTS (SELECT FROM attacks WHERE is_mbf_action(action))) AS
RUN SCHEDULE mbf_attacking;

CREATE VIEW told_attacks AS
SELECT a.*, x.*, d.melee_range, d.attack_sound
FROM attacks AS a
JOIN animation AS n ON n.entity = a.entity
JOIN arguments AS x ON x.state = n.state
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE is_mbf_action(a.action);

-- The lost soul of Doom's beta hurts from any distance, but not its own kind.
CREATE SYSTEM reach_as_told IN mbf_attacking AS
UPDATE attacks AS a
SET lands_blow = TRUE
FROM told_attacks AS t
WHERE t.entity = a.entity
  AND CASE WHEN a.action = 'beta_skull_attack'
               THEN (SELECT type <> lost_soul_type() FROM body WHERE entity = a.target)
           WHEN a.action IN ('scratch', 'monster_melee_attack')
               THEN is_in_melee_range(a.entity, a.target, CASE WHEN a.action <> 'scratch' AND t.arg4 <> 0 THEN t.arg4
                                                               ELSE t.melee_range END)
                    AND NOT are_friends(a.entity, a.target) AND can_see(a.entity, a.target) END;

CREATE SYSTEM draw_for_told_blows IN mbf_attacking WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT entity, CASE action WHEN 'beta_skull_attack' THEN 'impact_damage'::draw ELSE 'pellet_damage' END,
       CASE action WHEN 'beta_skull_attack' THEN 0 ELSE first_nth() END
FROM attacks
WHERE lands_blow AND action IN ('beta_skull_attack', 'monster_melee_attack');

-- MBF: A_Scratch, A_BetaSkullAttack and A_MonsterMeleeAttack.
CREATE SYSTEM land_told_blows IN mbf_attacking AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT target, CASE action WHEN 'scratch' THEN unknown1
                           WHEN 'beta_skull_attack' THEN impact_damage(entity)
                           ELSE thrown_damage(entity, first_nth(), arg1, arg2) END, entity, entity
FROM told_attacks
WHERE lands_blow;

CREATE SYSTEM sound_told_attacks IN mbf_attacking AS
INSERT INTO sounds (sound, entity)
SELECT CASE action WHEN 'scratch' THEN sound_numbered(unknown2)
                   WHEN 'monster_melee_attack' THEN sound_numbered(arg3)
                   ELSE attack_sound END, entity
FROM told_attacks
WHERE lands_blow OR action = 'monster_bullet_attack';

CREATE SYSTEM order_salvos IN mbf_attacking AS
INSERT INTO salvos (shooter, action, state, target, facing, slope, rounds, first_nth)
SELECT a.entity, a.action, a.state, a.target, p.angle,
       CASE a.action WHEN 'monster_bullet_attack' THEN monster_slope(a.entity, p.angle) END,
       CASE a.action WHEN 'monster_bullet_attack' THEN a.arg3 ELSE (a.arg1 <> 0)::INTEGER END, first_nth()
FROM told_attacks AS a
JOIN position AS p ON p.entity = a.entity
WHERE a.action IN ('monster_bullet_attack', 'monster_projectile');
