-- A server's tic, when a level of a match ends, and what follows it.

CREATE SYSTEM forget_echoes IN reception AS
DELETE FROM match.echoes WHERE tic < match.now() - match.tics_per_second() / 2;

CREATE SYSTEM keep_echoes IN refereeing AS
INSERT INTO match.echoes SELECT match.now(), player, sound, origin, volume, pan FROM audible_sounds;

CREATE SYSTEM call_the_limit IN refereeing AS
INSERT INTO level_exit (is_secret)
SELECT FALSE
FROM match.rules AS r
WHERE (r.minutes > 0 AND level_time() >= r.minutes * 60 * match.tics_per_second())
   OR (r.frag_limit > 0 AND (SELECT max(frags) FROM players) >= r.frag_limit);

-- The first after the present map, and after the last the first of all.
CREATE VIEW match.next_map AS
SELECT episode, map
FROM match.rotation
ORDER BY turn <= (SELECT max(turn) FROM match.rotation WHERE map_name(episode, map) = current_map()), turn
LIMIT 1;

CREATE PROCEDURE match.rotate() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM match.rotation) THEN
        CALL go_to_map((SELECT episode FROM match.next_map), (SELECT map FROM match.next_map));
    ELSE
        CALL advance_level();
    END IF;
END $$;

CREATE PROCEDURE match.receive() LANGUAGE plpgsql AS $$
BEGIN
    CALL match.spread_news();
    RUN SCHEDULE reception;
END $$;

CREATE PROCEDURE match.follow_up() LANGUAGE plpgsql AS $$ BEGIN RUN SCHEDULE refereeing; END $$;

-- The final scores stand for a while before the next map.
CREATE PROCEDURE match.tic() LANGUAGE plpgsql AS $$
DECLARE
    runs BOOLEAN;
BEGIN
    CALL match.receive();
    runs := match.may_run();
    IF NOT runs THEN
        RETURN;
    ELSIF NOT EXISTS (SELECT FROM level_exit) THEN
        CALL tic();
        CALL match.follow_up();
    ELSIF (SELECT c.rested < r.rest_seconds * match.tics_per_second() FROM match.clock AS c, match.rules AS r) THEN
        UPDATE match.clock SET rested = rested + 1;
    ELSE
        UPDATE match.clock SET rested = 0;
        CALL match.rotate();
    END IF;
END $$;
