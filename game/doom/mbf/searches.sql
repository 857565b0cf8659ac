-- From Boom on, a monster that finds no player goes back to its last enemy. Under MBF21 it then looks for monsters of
-- the other side, and a friend does both before it turns to a player, whom it only follows.

SET origin = 'state';

CREATE TABLE searches (
    entity INTEGER NOT NULL,
    all_round BOOLEAN NOT NULL,
    target INTEGER,
    starts_over BOOLEAN NOT NULL DEFAULT FALSE -- a friend that shoots has gone back to a player, and to its see state
);

-- The foes that each search comes to. One that `duels` is the target of its own target.
CREATE TABLE sightings (
    entity INTEGER NOT NULL,
    foe INTEGER NOT NULL,
    rank BIGINT NOT NULL,
    duels BOOLEAN NOT NULL DEFAULT FALSE,
    is_losing BOOLEAN NOT NULL DEFAULT FALSE, -- to one of the other side, who has half its health or more
    is_visible BOOLEAN NOT NULL DEFAULT FALSE
);

SET origin = 'built_in';

CREATE VIEW combatants AS
SELECT t.entity, t.is_friend, t.x, t.y, t.cell, t.link
FROM things AS t
JOIN thing_defs AS d ON d.id = t.type
JOIN health AS h ON h.entity = t.entity
WHERE h.points > 0 AND t.cell <> no_cell() AND (d.counts_as_kill OR t.type = lost_soul_type());

-- A foe that is losing a duel is mostly left to it. MBF: PIT_FindTarget.
CREATE VIEW fit_sightings AS
SELECT * FROM sightings WHERE is_visible AND NOT (is_losing AND roll(entity, 'duel', foe) > 100);

CREATE PROCEDURE pick_foes() LANGUAGE plpgsql AS $$
DECLARE
    done BIGINT := -last_rank();
    next_up BIGINT;
BEGIN
    UPDATE sightings AS s
    SET is_visible = notices(s.entity, s.foe, (SELECT bool_or(all_round) FROM searches WHERE entity = s.entity)),
        duels = coalesce(target_of(k.target) = s.foe, FALSE),
        is_losing = coalesce(target_of(k.target) = s.foe AND is_friendly(k.target) <> is_friendly(s.foe)
                             AND 2::BIGINT * h.points >= d.health, FALSE)
    FROM mind AS k
    LEFT JOIN health AS h ON h.entity = k.target
    LEFT JOIN body AS b ON b.entity = k.target
    LEFT JOIN thing_defs AS d ON d.id = b.type
    WHERE k.entity = s.foe;

    -- Doom's order draws for each duel that it comes to before it has found a foe.
    WHILE in_doom_order() LOOP
        next_up := (SELECT min(rank) FROM sightings WHERE duels AND rank > done);
        EXIT WHEN next_up IS NULL OR EXISTS (SELECT FROM fit_sightings WHERE rank < next_up);
        INSERT INTO draws SELECT entity, 'duel', foe FROM sightings WHERE rank = next_up;
        done := next_up;
    END LOOP;

    UPDATE mind AS k SET last_enemy = k.target WHERE k.entity IN (SELECT entity FROM fit_sightings);
    UPDATE searches AS s
    SET target = f.foe
    FROM (SELECT entity, arg_min(foe, rank) AS foe FROM fit_sightings GROUP BY entity) AS f
    WHERE s.entity = f.entity;
    TRUNCATE sightings;
END $$;

CREATE PROCEDURE queue_players() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO queued_players
    SELECT w.victim
    FROM wounds AS w
    JOIN health AS h ON h.entity = w.victim
    WHERE w.player IS NOT NULL AND w.is_felt
      AND 2::BIGINT * h.points < (SELECT health FROM thing_defs WHERE id = player_type())
    ON CONFLICT DO NOTHING;
    DELETE FROM queued_players WHERE entity IN (SELECT victim FROM wounds WHERE is_fatal);
END $$;

CREATE SYSTEM queue_players IN hurting
WHEN (in_mbf() AND in_doom_order() AND EXISTS (SELECT FROM wounds WHERE player IS NOT NULL)) AS
CALL queue_players();

CREATE SYSTEM forget_queued_players IN level_start AS TRUNCATE queued_players;

-- Four rings of cells, each along its south and north rows and then its west and east columns, and after that 15 to 46
-- foes wherever they are. MBF keeps those in a queue, and here the clock says where to start in a longer list.
-- MBF: P_LookForMonsters.
CREATE PROCEDURE search_for_monsters() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sightings (entity, foe, rank)
    SELECT s.entity, foe.entity,
           search_rank(g.ring * 64 + CASE WHEN abs(g.east) < g.ring THEN 2 * (g.ring + g.east) + (g.north > 0)::INTEGER
                                          ELSE 32 + 2 * (g.ring - g.north) + (g.east > 0)::INTEGER END,
                       foe.link, foe.entity)
    FROM searches AS s
    JOIN things AS t ON t.entity = s.entity
    JOIN combatants AS foe ON foe.is_friend = (NOT t.is_friend),
    cell_gap(t.x, t.y, foe.x, foe.y) AS g
    WHERE s.target IS NULL AND foe.cell >= 0 AND g.ring <= 4;
    IF FOUND THEN
        CALL pick_foes();
    END IF;

    INSERT INTO draws
    SELECT s.entity, 'far_search'
    FROM searches AS s
    WHERE in_doom_order() AND s.target IS NULL
      AND ((any_queued_players() AND NOT is_friendly(s.entity))
           OR EXISTS (SELECT FROM combatants WHERE is_friend <> is_friendly(s.entity)));

    INSERT INTO sightings (entity, foe, rank)
    WITH queues AS MATERIALIZED (
        SELECT entity, is_friend, row_number() OVER (PARTITION BY is_friend ORDER BY entity) - 1 AS place
        FROM combatants
    ), lengths AS (
        SELECT is_friend, count(*) AS total FROM queues GROUP BY is_friend
    )
    SELECT s.entity, foe.entity, nth
    FROM searches AS s
    JOIN lengths AS l ON l.is_friend = (NOT is_friendly(s.entity))
    CROSS JOIN generate_series(0, least(15 + (roll(s.entity, 'far_search') & 31), l.total) - 1) AS tries (nth)
    JOIN queues AS foe
      ON foe.is_friend = l.is_friend
     AND foe.place = (nth + CASE WHEN l.total > 15 THEN abs(level_time()) * 3::BIGINT ELSE 0 END) % l.total
    WHERE s.target IS NULL;
    IF FOUND THEN
        CALL pick_foes();
    END IF;
END $$;

-- The first living player in sight, or else the first of all. MBF: P_LookForPlayers, for a friend.
CREATE PROCEDURE return_to_players() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE searches AS s
    SET target = (SELECT arg_min(pl.entity, pl.player - notices(s.entity, pl.entity, s.all_round)::INTEGER * never())
                  FROM players AS pl WHERE pl.life = 'alive'),
        starts_over = d.missile_state <> 0
    FROM body AS b
    JOIN thing_defs AS d ON d.id = b.type
    WHERE b.entity = s.entity AND b.is_friend AND s.target IS NULL
      AND EXISTS (SELECT FROM players WHERE life = 'alive');

    INSERT INTO state_changes (entity, state)
    SELECT s.entity, d.see_state
    FROM searches AS s
    JOIN body AS b ON b.entity = s.entity
    JOIN thing_defs AS d ON d.id = b.type
    WHERE s.starts_over;

    UPDATE mind AS k SET was_just_hit = FALSE FROM searches AS s WHERE k.entity = s.entity AND s.starts_over;
END $$;

-- Boom: P_LookForTargets, apart from a monster's look for players.
CREATE PROCEDURE search_further() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE searches AS s SET target = old_enemy(s.entity);
    UPDATE mind AS k SET last_enemy = NULL FROM searches AS s WHERE k.entity = s.entity AND s.target IS NOT NULL;
    IF any_friends() THEN
        CALL search_for_monsters();
        CALL return_to_players();
    ELSIF any_queued_players() THEN
        INSERT INTO draws SELECT entity, 'far_search' FROM searches WHERE target IS NULL AND in_doom_order();
    END IF;
END $$;

-- Without comp_pursuit, a monster that has seen a player keeps to that target for 60 steps.
CREATE PROCEDURE fix_on_players() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE mind AS k
    SET grudge = 60
    FROM alerts AS a
    JOIN listeners AS l ON l.entity = a.entity
    WHERE k.entity = a.entity AND a.target IS NOT NULL AND NOT is_friendly(a.entity)
      AND (EXISTS (SELECT FROM chasers) OR (a.wakes AND a.target <> coalesce(l.heard, 0)));
END $$;

-- A friend that starts over takes a step at once, and only then wakes like any other. MBF: A_Look.
CREATE PROCEDURE look_further() LANGUAGE plpgsql AS $$
BEGIN
    IF pursues_briefly() THEN
        CALL fix_on_players();
    END IF;
    INSERT INTO searches (entity, all_round)
    SELECT a.entity, FALSE
    FROM actions AS a
    WHERE a.action = 'look' AND searches_further(a.entity)
      AND (is_friendly(a.entity) OR a.entity NOT IN (SELECT entity FROM alerts WHERE wakes));
    IF NOT FOUND THEN
        RETURN;
    END IF;
    CALL search_further();

    UPDATE alerts AS a SET target = s.target, wakes = NOT s.starts_over
    FROM searches AS s WHERE a.entity = s.entity AND s.target IS NOT NULL;
    INSERT INTO alerts (entity, target, wakes)
    SELECT entity, target, NOT starts_over FROM searches
    WHERE target IS NOT NULL AND entity NOT IN (SELECT entity FROM alerts);

    INSERT INTO volleys (entity, action) SELECT entity, 'look' FROM searches WHERE starts_over;
    TRUNCATE searches;
END $$;

CREATE SYSTEM look_further IN looking WHEN (in_boom()) AS CALL look_further();

CREATE SYSTEM end_pursuits IN looking WHEN (counts_pursuit()) AS
UPDATE mind AS k SET pursuit = 0 FROM actions AS a WHERE k.entity = a.entity AND a.action = 'look' AND k.pursuit <> 0;

CREATE PROCEDURE wake_friend(friend INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO alerts (entity, wakes) VALUES (friend, TRUE);
    RUN SCHEDULE waking;
END $$;

-- For seek_players(), which has put those who look for another target in `alerts`.
CREATE PROCEDURE seek_further() LANGUAGE plpgsql AS $$
BEGIN
    IF pursues_briefly() THEN
        CALL fix_on_players();
    END IF;
    INSERT INTO searches (entity, all_round)
    SELECT entity, TRUE FROM alerts WHERE target IS NULL OR is_friendly(entity);
    IF FOUND THEN
        CALL search_further();
        UPDATE alerts AS a SET target = s.target FROM searches AS s WHERE a.entity = s.entity;
        TRUNCATE searches;
    END IF;
    IF counts_pursuit() THEN
        CALL count_pursuit();
    END IF;
END $$;

CREATE VIEW pursuers AS
SELECT c.entity, k.pursuit, k.was_just_hit, b.is_friend AND d.missile_state = 0 AND k.pursuit = 0 AS may_tire
FROM chasers AS c
JOIN mind AS k ON k.entity = c.entity
JOIN body AS b ON b.entity = c.entity
JOIN thing_defs AS d ON d.id = b.type
WHERE c.tactic = 'walk' AND (k.grudge = 0 OR c.entity IN (SELECT entity FROM alerts));

-- Every hundred steps a friend without missiles goes back to a player, unless it has fought meanwhile. MBF: A_Chase.
CREATE PROCEDURE count_pursuit() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO searches (entity, all_round)
    SELECT entity, TRUE FROM pursuers
    WHERE may_tire AND NOT was_just_hit AND entity NOT IN (SELECT entity FROM alerts WHERE target IS NOT NULL);

    UPDATE mind AS k
    SET pursuit = CASE WHEN p.pursuit = 0 THEN full_grudge() ELSE p.pursuit - 1 END,
        was_just_hit = k.was_just_hit AND NOT p.may_tire
    FROM pursuers AS p
    WHERE k.entity = p.entity;

    IF EXISTS (SELECT FROM searches) THEN
        CALL return_to_players();
        DELETE FROM alerts WHERE entity IN (SELECT entity FROM searches);
        INSERT INTO alerts (entity, target, wakes, last_look) SELECT entity, target, FALSE, 0 FROM searches;
        TRUNCATE searches;
    END IF;
END $$;
