-- Who did what, and a debug log that a row switches on.

CREATE SCHEMA metadata;

SET origin = 'state';

CREATE TABLE metadata.schemas (name TEXT PRIMARY KEY, is_debugged BOOLEAN NOT NULL DEFAULT FALSE);
INSERT INTO metadata.schemas (name) VALUES ('land'), ('beings'), ('play');

CREATE TABLE metadata.log (
    id BIGINT GENERATED ALWAYS AS IDENTITY,
    schema_name TEXT NOT NULL REFERENCES metadata.schemas,
    login TEXT NOT NULL,
    message TEXT NOT NULL
);

-- A refused move changes nothing, so it leaves no row.
CREATE TABLE metadata.audit (
    id BIGINT GENERATED ALWAYS AS IDENTITY,
    login TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT
);

SET origin = 'built_in';

CREATE PROCEDURE metadata.debug(from_schema TEXT, words TEXT) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO metadata.log (schema_name, login, message)
    SELECT name, session_user, words FROM metadata.schemas WHERE name = from_schema AND is_debugged;
END $$;

CREATE PROCEDURE metadata.record(what TEXT, particulars TEXT) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO metadata.audit (login, action, detail) VALUES (session_user, what, particulars);
    CALL metadata.debug('play', concat(what, ' ' || particulars));
END $$;
