-- The one damage rule. All hits on a victim are added up in order, as far as the one that kills.

CREATE FUNCTION certain_death() RETURNS INTEGER RETURN 10000;
CREATE FUNCTION invulnerability_limit() RETURNS INTEGER RETURN 1000;
CREATE FUNCTION full_grudge() RETURNS INTEGER RETURN 100;

-- Each point of damage gives a thing of mass 100, such as a player, an eighth of a unit a tic.
CREATE FUNCTION push_per_point() RETURNS INTEGER RETURN fixed(1) / 8 * 100;

-- The floor that ends the first episode leaves a player one point.
CREATE FUNCTION spares_life(sector_special INTEGER) RETURNS BOOLEAN RETURN sector_special = 11;

SET origin = 'state';

CREATE TABLE wounds (
    victim INTEGER NOT NULL,
    player INTEGER,
    push_x INTEGER NOT NULL,
    push_y INTEGER NOT NULL,
    is_felt BOOLEAN NOT NULL,  -- an invulnerable player is only pushed
    loss INTEGER NOT NULL,     -- of health
    absorbed INTEGER NOT NULL, -- by armor
    is_fatal BOOLEAN NOT NULL,
    is_painful BOOLEAN NOT NULL,
    last_attacker INTEGER,
    provoker INTEGER           -- whom the victim now turns on
);

SET origin = 'built_in';

-- Each hit on something that can be hurt, with what it would do without armor, and the armor's share of that. Doom: the
-- first half of P_DamageMobj.
CREATE VIEW dealt_blows AS
SELECT h.id, h.victim, h.inflictor, h.attacker, h.from_x, h.from_y, k.points, pl.player, coalesce(pl.armor, 0) AS armor,
       CASE WHEN pl.player IS NOT NULL AND is_easiest_skill() THEN h.amount >> 1 ELSE h.amount END AS force,
       CASE WHEN pl.player IS NOT NULL AND spares_life(s.special) THEN k.points - 1 END AS most_loss,
       (least(force, most_loss) >= invulnerability_limit()
        AND ((SELECT comp_god FROM compatibility) OR pl.is_god IS NOT TRUE))
           OR NOT coalesce(pl.is_god OR has_power(pl.player, 'invulnerability'), FALSE) AS is_felt,
       CASE WHEN is_felt THEN least(force, most_loss) ELSE 0 END AS harm,
       CASE pl.armor_class WHEN 1 THEN harm / 3 WHEN 2 THEN harm / 2 ELSE 0 END AS share
FROM hits AS h
JOIN things AS t ON t.entity = h.victim
JOIN health AS k ON k.entity = h.victim
JOIN sectors AS s ON s.id = t.sector
LEFT JOIN avatar AS a ON a.entity = h.victim
LEFT JOIN players AS pl ON pl.player = a.player
WHERE (t.is_shootable OR t.bounces) AND k.points > 0;

-- The blows that find their victim still alive. Doom applies blows one at a time; here a running sum over each victim's
-- blows gives the same result. So `loss` and `absorbed` include the blows before.
CREATE VIEW landed_blows AS
SELECT *
FROM (SELECT *,
             least(shares, armor) AS absorbed,
             least(harms - absorbed, most_loss) AS loss,
             points - least(harms - harm - least(shares - share, armor), most_loss) AS points_before
      FROM (SELECT *,
                   (row_number() OVER in_turn)::INTEGER AS nth,
                   sum(harm) OVER in_turn AS harms,
                   sum(share) OVER in_turn AS shares
            FROM dealt_blows
            WINDOW in_turn AS (PARTITION BY victim ORDER BY coalesce(inflictor, 0), id)) AS running) AS totals
WHERE points_before > 0;

-- Whether MBF21's rules let a victim turn on its attacker.
CREATE FUNCTION may_blame(victim INTEGER, attacker INTEGER) RETURNS BOOLEAN
RETURN (SELECT NOT has_flag(attacker, 'dmgignored', foe_def.is_above_feuds OR foe_def.is_never_blamed)
               AND NOT coalesce(d.infighting_group = foe_def.infighting_group, FALSE)
               AND (b.is_friend <> foe.is_friend OR (SELECT monster_infighting FROM ruleset))
        FROM body AS b
        JOIN thing_defs AS d ON d.id = b.type,
        body AS foe
        JOIN thing_defs AS foe_def ON foe_def.id = foe.type
        WHERE b.entity = victim AND foe.entity = attacker);

-- A blow pushes away from its inflictor, unless its attacker holds the chainsaw. A slight one that kills from far below
-- may topple the victim forward instead. Doom: the thrust and the pain in P_DamageMobj.
CREATE VIEW blow_effects AS
SELECT b.*, t.is_charging, k.grudge,
       has_flag(b.victim, 'nothreshold', d.is_above_feuds OR (in_mbf() AND d.bears_no_grudge)) AS is_fickle,
       b.force < 40 AND b.force > b.points_before AND minus(t.z, source.z) > fixed(64) AS may_topple,
       may_topple AND (roll(b.victim, 'topple', b.nth) & 1) = 1 AS topples,
       coalesce(t.is_ghost OR NOT held.pushes, FALSE) AS stands_firm,
       bearing(coalesce(b.from_x, source.x), coalesce(b.from_y, source.y), t.x, t.y)
           + CASE WHEN topples THEN deg(180) ELSE 0 END AS direction,
       CASE WHEN stands_firm THEN 0
            ELSE wrap_signed(b.force::BIGINT * push_per_point()) / greatest(d.mass, 1)
                 * CASE WHEN topples THEN 4 ELSE 1 END
       END AS thrust,
       coalesce(along_x(thrust, direction), 0) AS push_x,
       coalesce(along_y(thrust, direction), 0) AS push_y,
       b.is_felt AND b.loss < b.points AS is_survived,
       is_survived AND NOT t.is_charging AND roll(b.victim, 'pain', b.nth) < d.pain_chance AS is_painful,
       is_survived AND b.attacker <> b.victim
           AND CASE WHEN in_mbf() THEN may_blame(b.victim, b.attacker) ELSE NOT foe_def.is_above_feuds END AS provokes
FROM landed_blows AS b
JOIN things AS t ON t.entity = b.victim
JOIN thing_defs AS d ON d.id = t.type
LEFT JOIN mind AS k ON k.entity = b.victim
LEFT JOIN position AS source ON source.entity = b.inflictor
LEFT JOIN body AS foe ON foe.entity = b.attacker
LEFT JOIN thing_defs AS foe_def ON foe_def.id = foe.type
LEFT JOIN avatar AS a ON a.entity = b.attacker
LEFT JOIN players AS wielder ON wielder.player = a.player
LEFT JOIN weapon_defs AS held ON held.id = wielder.weapon;

CREATE SYSTEM draw_for_hits IN hurting WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT victim, CASE WHEN place = 1 THEN 'topple'::draw ELSE 'pain' END, nth
FROM blow_effects, generate_series(1, 2) AS places (place)
WHERE CASE WHEN place = 1 THEN may_topple AND NOT stands_firm ELSE is_survived END
ORDER BY place;

-- Each blow halts a charging lost soul, so only the last one pushes it.
CREATE SYSTEM add_up_hits IN hurting AS
INSERT INTO wounds (victim, player, push_x, push_y, is_felt, loss, absorbed, is_fatal, is_painful, last_attacker,
                    provoker)
SELECT victim, min(player),
       CASE WHEN bool_or(is_charging) THEN arg_max(push_x, nth) ELSE wrap_signed(sum(push_x)) END,
       CASE WHEN bool_or(is_charging) THEN arg_max(push_y, nth) ELSE wrap_signed(sum(push_y)) END,
       bool_or(is_felt), clamp(max(loss), lowest_fixed(), highest_fixed()), greatest(max(absorbed), lowest_fixed()),
       max(loss) >= min(points),
       bool_or(is_painful), arg_max(attacker, nth),
       arg_min(attacker, CASE WHEN is_fickle THEN -nth ELSE nth END)
           FILTER (WHERE provokes AND (grudge = 0 OR is_fickle))
FROM blow_effects
GROUP BY victim;

CREATE SYSTEM forget_hits IN hurting AS TRUNCATE hits RESTART IDENTITY;

CREATE SYSTEM push_victims IN hurting AS
UPDATE momentum AS m
SET x = plus(CASE WHEN b.is_charging THEN 0 ELSE m.x END, w.push_x),
    y = plus(CASE WHEN b.is_charging THEN 0 ELSE m.y END, w.push_y),
    z = CASE WHEN b.is_charging THEN 0 ELSE m.z END
FROM wounds AS w
JOIN body AS b ON b.entity = w.victim
WHERE m.entity = w.victim;

CREATE SYSTEM lose_health IN hurting AS
UPDATE health AS h
SET points = least(h.points::BIGINT - w.loss, highest_fixed())
FROM wounds AS w
WHERE h.entity = w.victim AND w.is_felt;

CREATE SYSTEM hurt_players IN hurting AS
UPDATE players AS pl
SET health = clamp(pl.health - w.loss, 0, highest_fixed()),
    armor = clamp(pl.armor - w.absorbed, 0, highest_fixed()),
    armor_class = CASE WHEN w.absorbed < pl.armor THEN pl.armor_class ELSE 0 END,
    damage_flash = clamp(pl.damage_flash + w.loss, lowest_fixed(), 100),
    attacker = w.attacker
FROM (SELECT player, sum(loss) AS loss, sum(absorbed) AS absorbed, arg_max(last_attacker, victim) AS attacker
      FROM wounds
      WHERE player IS NOT NULL AND is_felt
      GROUP BY player) AS w
WHERE pl.player = w.player;

CREATE SYSTEM note_lost_health IN hurting WHEN (EXISTS (SELECT FROM wounds WHERE player IS NOT NULL)) AS
CALL note_health();

-- A victim that turns on its attacker remembers its old target, unless it has a better one in mind: in Boom a living
-- player, and in MBF anyone living of the other side.
CREATE SYSTEM remember_enemies IN hurting WHEN (in_boom()) AS
UPDATE mind AS k
SET last_enemy = k.target
FROM wounds AS w
WHERE k.entity = w.victim AND w.provoker IS NOT NULL AND NOT w.is_fatal
  AND NOT EXISTS (SELECT FROM body AS old JOIN health AS h ON h.entity = old.entity
                  WHERE old.entity = k.last_enemy AND h.points > 0
                    AND CASE WHEN in_mbf() THEN old.is_friend <> is_friendly(k.entity) OR k.target = w.provoker
                             ELSE old.is_player END);

-- Under MBF21 a player's target is whoever last hurt them, and a friend does not shoot back at another for a third's
-- blow. Doom: the end of P_DamageMobj.
CREATE SYSTEM provoke IN hurting AS
UPDATE mind AS k
SET reaction_time = 0,
    was_just_hit = k.was_just_hit
                   OR (w.is_painful AND NOT (w.provoker IS NULL AND k.target IS DISTINCT FROM w.last_attacker
                                             AND are_friends(k.entity, k.target))),
    target = CASE WHEN in_mbf() AND w.player IS NOT NULL THEN w.last_attacker ELSE coalesce(w.provoker, k.target) END,
    grudge = CASE WHEN w.provoker IS NULL THEN k.grudge ELSE full_grudge() END
FROM wounds AS w
WHERE k.entity = w.victim AND w.is_felt;

-- A victim flinches, or else wakes if it was in the first state of its sleep.
CREATE SYSTEM flinch IN hurting AS
INSERT INTO state_changes (entity, state)
SELECT w.victim, CASE WHEN w.is_painful THEN d.pain_state ELSE d.see_state END
FROM wounds AS w
JOIN body AS b ON b.entity = w.victim
JOIN thing_defs AS d ON d.id = b.type
JOIN animation AS a ON a.entity = w.victim
WHERE NOT w.is_fatal AND (w.is_painful OR (w.provoker IS NOT NULL AND a.state = d.spawn_state AND d.see_state <> 0));

CREATE SYSTEM find_deaths IN hurting AS
INSERT INTO deaths (entity, killer) SELECT victim, last_attacker FROM wounds WHERE is_fatal;

CREATE SYSTEM forget_wounds IN hurting AS TRUNCATE wounds;
