-- A host for the screens, as far as tests need one.

CREATE SCHEMA host;

-- Presses and releases each of some keys, which have spaces between them.
CREATE PROCEDURE host.press(names TEXT) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1 .. 1 + length(names) - length(replace(names, ' ', '')) LOOP
        PERFORM screen.press(split_part(names, ' ', n));
        CALL screen.release(split_part(names, ' ', n));
    END LOOP;
END $$;

CREATE PROCEDURE host.wait(tics INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..tics LOOP
        IF (SELECT runs_game FROM screen.status) THEN
            CALL tic();
        END IF;
        CALL screen.tic();
    END LOOP;
END $$;

CREATE PROCEDURE host.type(letters TEXT) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..length(letters) LOOP
        PERFORM screen.press(substr(letters, n, 1));
    END LOOP;
    CALL host.wait(1);
END $$;

CREATE PROCEDURE host.click() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE commands SET fire = TRUE;
    CALL host.wait(1);
    UPDATE commands SET fire = FALSE;
    CALL host.wait(1);
END $$;

-- The requests since the last call, other than sounds.
CREATE FUNCTION host.requests() RETURNS TEXT LANGUAGE plpgsql AS $$
DECLARE
    listed TEXT := (SELECT string_agg(btrim(concat(verb, ' ', number, ' ', words)), '; ' ORDER BY id)
                    FROM screen.requests WHERE verb <> 'sound');
BEGIN
    TRUNCATE screen.requests;
    RETURN listed;
END $$;

CREATE FUNCTION host.shows(wanted TEXT) RETURNS BOOLEAN RETURN EXISTS (SELECT FROM screen.pictures WHERE picture = wanted);
CREATE FUNCTION host.covered() RETURNS BIGINT RETURN (SELECT count(*) FROM screen.page);
