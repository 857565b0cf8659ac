-- A match around a game in the window, which `--http` opens to visitors. The window's thread runs the game's tic,
-- between this function and match.follow_up(). Each game defines that and match.receive() before this file.

-- Those at the window hold the first seats. Their names end with a space, which no visitor's can. With none of them,
-- a demo is being played or recorded, and visitors must not touch it. Gives whether the tic may run.
CREATE FUNCTION match.prepare_tic(hosts INTEGER) RETURNS BOOLEAN LANGUAGE plpgsql AS $$
DECLARE
    runs BOOLEAN;
BEGIN
    IF hosts = 0 THEN
        TRUNCATE inbox.wishes, inbox.input, inbox.taps, inbox.motions;
        CALL match.spread_news();
    ELSE
        UPDATE match.members SET player = NULL WHERE player < hosts AND role <> 'Player ' || (player + 1)::TEXT || ' ';
        INSERT INTO match.members (role, player, last_seen)
        SELECT 'Player ' || (seat + 1)::TEXT || ' ', seat, match.now() FROM generate_series(0, hosts - 1) AS seats (seat)
        ON CONFLICT (role) DO UPDATE SET player = excluded.player, last_seen = excluded.last_seen;
        CALL match.receive();
    END IF;
    IF EXISTS (SELECT FROM match.news WHERE age = 1) AND (SELECT count(*) FROM match.members) > hosts THEN
        CALL host.notify('message', (SELECT arg_max(concat(speaker || ': ', line), id) FROM match.news WHERE age = 1));
    END IF;
    runs := match.may_run();
    RETURN runs;
END $$;

REVOKE EXECUTE ON FUNCTION match.prepare_tic FROM PUBLIC;
