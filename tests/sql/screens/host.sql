-- A host for the screens, as far as tests need one.

CREATE SCHEMA tester;

-- Presses and releases each of some keys, which have spaces between them.
CREATE PROCEDURE tester.press(names TEXT) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1 .. 1 + length(names) - length(replace(names, ' ', '')) LOOP
        PERFORM screen.press(split_part(names, ' ', n));
        CALL screen.release(split_part(names, ' ', n));
    END LOOP;
END $$;

CREATE PROCEDURE tester.wait(tics INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..tics LOOP
        IF (SELECT runs_game FROM screen.status) THEN
            CALL tic();
        END IF;
        CALL screen.tic();
    END LOOP;
END $$;

CREATE PROCEDURE tester.type(letters TEXT) LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..length(letters) LOOP
        PERFORM screen.press(substr(letters, n, 1));
    END LOOP;
    CALL tester.wait(1);
END $$;

CREATE PROCEDURE tester.click() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE commands SET fire = TRUE;
    CALL tester.wait(1);
    UPDATE commands SET fire = FALSE;
    CALL tester.wait(1);
END $$;

-- The requests since the last call, other than sounds.
CREATE FUNCTION tester.requests() RETURNS TEXT LANGUAGE plpgsql AS $$
DECLARE
    listed TEXT := (SELECT string_agg(btrim(concat(verb, ' ', number, ' ', words)), '; ' ORDER BY id)
                    FROM screen.requests WHERE verb <> 'sound');
BEGIN
    TRUNCATE screen.requests;
    RETURN listed;
END $$;

CREATE FUNCTION tester.shows(wanted TEXT) RETURNS BOOLEAN RETURN EXISTS (SELECT FROM screen.pictures WHERE picture = wanted);
CREATE FUNCTION tester.covered() RETURNS BIGINT RETURN (SELECT count(*) FROM screen.page);
