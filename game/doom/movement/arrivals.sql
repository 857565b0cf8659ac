-- The first move of a thing that is launched, spat or summoned, made as part of spawning.

CREATE SYSTEM make_arrivals IN spawning
WHEN (EXISTS (SELECT FROM spawns WHERE arrival IN ('launched', 'spat', 'summoned'))) AS
RUN SCHEDULE arriving;

-- A missile begins half a tic along its way, so that one fired at a wall explodes in front of it.
-- Doom: P_CheckMissileSpawn.
CREATE SYSTEM clear_muzzles IN arriving AS
UPDATE position AS p
SET x = plus(p.x, s.momentum_x >> 1), y = plus(p.y, s.momentum_y >> 1), z = plus(p.z, s.momentum_z >> 1),
    known_x = plus(p.x, s.momentum_x >> 1), known_y = plus(p.y, s.momentum_y >> 1)
FROM spawns AS s
WHERE p.entity = s.entity AND s.arrival = 'launched';

-- MBF does not try the place of one that is no true missile, such as a grenade.
CREATE SYSTEM try_first_places IN arriving AS
INSERT INTO moves (entity, x, y)
SELECT p.entity, p.x, p.y
FROM spawns AS s
JOIN things AS p ON p.entity = s.entity
WHERE s.arrival = 'spat' OR (s.arrival = 'launched' AND (p.is_missile OR NOT in_mbf()));

CREATE SYSTEM judge_first_places IN arriving AS RUN SCHEDULE colliding;

-- Boom also kills a soul that is spat out under the floor.
CREATE VIEW first_outcomes AS
SELECT s.*, o.is_allowed AND (keeps_fault((SELECT comp_skull FROM ruleset)) OR s.arrival <> 'spat'
                              OR s.z >= (SELECT floor_height FROM sectors WHERE id = s.sector)) AS is_allowed
FROM outcomes AS o
JOIN spawns AS s ON s.entity = o.entity;

CREATE SYSTEM burst_at_muzzle IN arriving AS
INSERT INTO stops (entity) SELECT entity FROM first_outcomes WHERE arrival = 'launched' AND NOT is_allowed;

-- Doom: A_FatAttack1 to A_FatAttack3.
CREATE SYSTEM apply_veer IN arriving WHEN (EXISTS (SELECT FROM spawns WHERE veer <> 0)) AS
UPDATE momentum AS m
SET x = v.x, y = v.y
FROM spawns AS s, veered(s.type, s.angle + s.veer) AS v
WHERE m.entity = s.entity AND s.veer <> 0;

-- Doom: A_SkelMissile.
CREATE SYSTEM apply_head_start IN arriving AS
UPDATE position AS p
SET angle = wrap(p.angle + s.veer),
    x = plus(p.x, s.jump_x), y = plus(p.y, s.jump_y), known_x = plus(p.x, s.jump_x), known_y = plus(p.y, s.jump_y)
FROM (SELECT *, momentum_x * (has_head_start AND is_allowed)::INTEGER AS jump_x,
             momentum_y * (has_head_start AND is_allowed)::INTEGER AS jump_y
      FROM first_outcomes) AS s
WHERE p.entity = s.entity AND (s.veer <> 0 OR s.has_head_start);

CREATE SYSTEM release_souls IN arriving WHEN (EXISTS (SELECT FROM spawns WHERE arrival = 'spat')) AS
RUN SCHEDULE spitting;

-- Doom: A_PainShootSkull.
CREATE SYSTEM kill_misfit_souls IN spitting AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT entity, certain_death(), shooter, shooter FROM first_outcomes WHERE arrival = 'spat' AND NOT is_allowed;

CREATE SYSTEM inherit_targets IN spitting AS
UPDATE mind AS k
SET target = s.quarry
FROM first_outcomes AS s
WHERE k.entity = s.entity AND s.arrival = 'spat' AND s.is_allowed;

CREATE SYSTEM send_souls IN spitting AS
INSERT INTO actions (entity, action)
SELECT entity, 'skull_attack' FROM first_outcomes WHERE arrival = 'spat' AND is_allowed;

CREATE SYSTEM forget_first_outcomes IN arriving AS TRUNCATE outcomes;

CREATE SYSTEM receive_summoned IN arriving WHEN (EXISTS (SELECT FROM spawns WHERE arrival = 'summoned')) AS
RUN SCHEDULE summoning;

-- Doom: A_SpawnFly.
CREATE SYSTEM stomp_on_summons IN summoning WHEN (NOT in_doom_order()) AS
INSERT INTO hits (victim, amount, inflictor, attacker)
SELECT v.entity, certain_death(), s.entity, s.entity
FROM spawns AS s, stomped_by(s.entity, s.x, s.y) AS v
WHERE s.arrival = 'summoned' AND may_stomp(s.entity, TRUE);

CREATE SYSTEM alert_summoned IN summoning AS
UPDATE mind AS k
SET target = l.target, last_look = l.last_look, is_distracted = FALSE
FROM spawns AS s
JOIN mind AS old ON old.entity = s.entity,
player_search(s.entity, TRUE, old.is_distracted) AS l
WHERE k.entity = s.entity AND s.arrival = 'summoned';

CREATE SYSTEM rouse_summoned IN summoning AS
INSERT INTO state_changes (entity, state)
SELECT s.entity, d.see_state
FROM spawns AS s
JOIN mind AS k ON k.entity = s.entity
JOIN thing_defs AS d ON d.id = s.type
WHERE s.arrival = 'summoned' AND k.target IS NOT NULL;
