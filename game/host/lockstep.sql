-- A clock for bots: under `serve --lockstep` the server calls match.step() whenever something arrives, and a tic is
-- played only when every player has sent input for it. Doom and games of one's own share this file. Each defines
-- match.admit(), match.restart() and match.heard_from before it.

SET origin = 'state';

-- Has a row while the server is in lockstep.
CREATE TABLE match.lockstep (is_on BOOLEAN PRIMARY KEY);
CREATE TABLE inbox.resets (role TEXT PRIMARY KEY, seed INTEGER NOT NULL);

SET origin = 'built_in';

CREATE PROCEDURE match.step() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO match.lockstep VALUES (TRUE) ON CONFLICT DO NOTHING;
    IF EXISTS (SELECT FROM inbox.wishes) THEN
        CALL match.admit();
        TRUNCATE inbox.wishes;
    END IF;
    IF EXISTS (SELECT FROM inbox.resets) THEN
        CALL match.restart((SELECT arg_min(seed, role) FROM inbox.resets));
        TRUNCATE inbox.resets;
    ELSIF (SELECT bool_and(role IN (SELECT role FROM match.heard_from)) FROM match.members WHERE player IS NOT NULL) THEN
        CALL match.tic();
    END IF;
END $$;

-- Returns when the next tic is complete. In lockstep a player's tic may be over before they ask, so there it returns
-- as soon as their last input has been played.
CREATE PROCEDURE api.next_tic() LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    began INTEGER := match.now();
BEGIN
    CALL inbox.wait();
    WHILE EXISTS (SELECT FROM match.lockstep)
          AND CASE WHEN match.own_seat() IS NULL THEN match.now() = began
                   ELSE session_user IN (SELECT role FROM match.heard_from) END LOOP
        CALL inbox.wait();
    END LOOP;
END $$;

-- Starts an episode, for all players.
CREATE FUNCTION api.reset(seed INTEGER DEFAULT 0) RETURNS void LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM match.lockstep) OR match.own_seat() IS NULL THEN
        RAISE EXCEPTION 'only a player with a seat on a server in lockstep may reset' USING ERRCODE = '42501';
    END IF;
    INSERT INTO inbox.resets VALUES (session_user, coalesce(seed, 0));
    CALL inbox.wait();
END $$;

REVOKE EXECUTE ON ROUTINE match.step, api.next_tic, api.reset FROM PUBLIC;
GRANT EXECUTE ON ROUTINE api.next_tic, api.reset TO player;
GRANT EXECUTE ON ROUTINE api.next_tic TO spectator;
GRANT SELECT ON match.lockstep TO spectator;
