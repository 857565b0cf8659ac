-- Friends hold their fire for each other and for the players.

-- MBF: P_HitFriend.
CREATE FUNCTION would_hit_friend(thing INTEGER, foe INTEGER) RETURNS BOOLEAN
RETURN EXISTS (SELECT
               FROM things AS t, position AS goal,
                    aim(thing, bearing(t.x, t.y, goal.x, goal.y), rough_distance(t.x, t.y, goal.x, goal.y)) AS a
               WHERE t.entity = thing AND t.is_friend AND goal.entity = foe AND a.target <> foe
                 AND is_friendly(a.target));

-- The friends that have been hurt and would shoot back, and whether they are in two minds about it.
CREATE VIEW avengers AS
SELECT c.entity, h.points > 0 AS is_alive, goal.is_friend AS is_on_own_side,
       is_alive AND goal.is_friend
           AND CASE WHEN goal.is_player THEN NOT (SELECT monster_infighting FROM ruleset)
                    ELSE NOT coalesce(other.was_just_hit, FALSE) END AS wavers,
       is_alive AND CASE WHEN wavers THEN roll(c.entity, 'defection') > 128
                         ELSE goal.is_player OR NOT goal.is_friend END AS shoots
FROM chasers AS c
JOIN mind AS k ON k.entity = c.entity
JOIN body AS goal ON goal.entity = c.target
JOIN health AS h ON h.entity = c.target
LEFT JOIN mind AS other ON other.entity = c.target
WHERE c.tactic = 'shoot' AND k.was_just_hit AND is_friendly(c.entity);

-- MBF: P_CheckMissileRange.
CREATE PROCEDURE hold_fire() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO draws SELECT entity, 'defection' FROM avengers WHERE wavers AND in_doom_order();
    INSERT INTO searches (entity, all_round) SELECT entity, FALSE FROM avengers WHERE NOT shoots;

    UPDATE chasers AS c
    SET tactic = 'walk'
    FROM mind AS k
    WHERE k.entity = c.entity AND c.tactic = 'shoot'
      AND CASE WHEN k.was_just_hit THEN c.entity IN (SELECT entity FROM searches)
               ELSE would_hit_friend(c.entity, c.target) END;

    UPDATE mind SET was_just_hit = FALSE WHERE entity IN (SELECT entity FROM searches);
    TRUNCATE searches;

    -- A friend without missiles notes in the same flag that it has fought.
    UPDATE mind AS k
    SET was_just_hit = TRUE
    FROM chase_steps AS c
    WHERE k.entity = c.entity AND c.tactic = 'strike' AND c.missile_state = 0;
END $$;

CREATE SYSTEM hold_fire IN chasing
WHEN (any_friends() AND EXISTS (SELECT FROM chasers WHERE tactic IN ('shoot', 'strike'))) AS
CALL hold_fire();

CREATE VIEW friendly_bursts AS
SELECT a.entity, a.action, k.target, d.persistence, own.see_state
FROM actions AS a
JOIN attack_defs AS d ON d.action = a.action
JOIN mind AS k ON k.entity = a.entity
JOIN body AS b ON b.entity = a.entity
JOIN thing_defs AS own ON own.id = b.type
WHERE d.persistence IS NOT NULL AND b.is_friend;

-- A burst ends at once if a friend is in the way. MBF: A_CPosRefire and A_SpidRefire.
CREATE PROCEDURE break_off_bursts() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO state_changes (entity, state)
    SELECT entity, see_state FROM friendly_bursts WHERE would_hit_friend(entity, target);
    DELETE FROM actions
    WHERE entity IN (SELECT entity FROM friendly_bursts) AND entity IN (SELECT entity FROM state_changes);
END $$;

CREATE SYSTEM break_off_bursts IN special_acting WHEN (any_friends()) AS CALL break_off_bursts();

-- One that is aimed at a friend ends by chance: a chaingunner's seldom, and a spider's mostly.
CREATE SYSTEM relent IN special_acting WHEN (any_friends()) AS
INSERT INTO state_changes (entity, state)
SELECT entity, see_state
FROM friendly_bursts
WHERE is_friendly(target) AND (roll(entity, 'refire') < persistence) = (action = 'cpos_refire')
  AND entity NOT IN (SELECT entity FROM state_changes);

-- The option `dogs` gives a lone player that many, at the starts of the other players. MBF: P_SpawnMapThing.
CREATE SYSTEM place_dogs IN populating WHEN (in_mbf() AND (SELECT dogs > 0 FROM ruleset)) AS
INSERT INTO spawns (cause, type, x, y, angle, arrival, map_thing, is_friend)
SELECT t.id, d.id, t.x, t.y, t.angle, 'placed', t.id, TRUE
FROM map_things AS t, thing_defs AS d, game AS g
WHERE d.name = 'dog' AND NOT g.is_multiplayer AND t.player BETWEEN 1 AND (SELECT dogs FROM ruleset)
QUALIFY row_number() OVER (PARTITION BY t.player ORDER BY t.id) = 1;
