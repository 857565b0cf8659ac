-- The melt: the old picture slides off the new one, in 160 strips. Falls are in rows of Doom's page.

SET origin = 'state';

-- One row during a wipe: three bytes a pixel, row by row.
CREATE TABLE screen.old_picture (
    bytes BYTEA NOT NULL,
    width INTEGER NOT NULL DEFAULT 320,
    CHECK (width > 0 AND length(bytes) > 0 AND length(bytes) % (3 * width) = 0)
);

-- A strip waits while its fall is negative.
CREATE TABLE screen.strips (strip INTEGER PRIMARY KEY, fall INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION screen.is_wiping() RETURNS BOOLEAN RETURN EXISTS (SELECT FROM screen.strips);

-- The strips' waits are a random walk, folded to stay within 16 tics.
CREATE PROCEDURE screen.begin_wipe(picture BYTEA, picture_width INTEGER DEFAULT 320) LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE screen.old_picture, screen.strips;
    INSERT INTO screen.old_picture VALUES (picture, picture_width);
    INSERT INTO screen.strips
    SELECT strip, -abs((300 + sum(random_byte(strip, s.clock) % 3 - 1) OVER (ORDER BY strip)) % 30 - 15)
    FROM screen.state AS s, generate_series(0, 159) AS places (strip);
END $$;

-- Doom: wipe_doMelt.
CREATE PROCEDURE screen.melt() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE screen.strips SET fall = fall + CASE WHEN fall < 0 THEN 1 WHEN fall < 16 THEN fall + 1 ELSE 8 END;
    DELETE FROM screen.strips WHERE fall >= 200;
    DELETE FROM screen.old_picture WHERE NOT screen.is_wiping();
END $$;

CREATE SYSTEM melt IN screen_tic WHEN (screen.is_wiping()) AS CALL screen.melt();

-- The old picture is stretched to the frame's size, which may have changed.
CREATE VIEW screen.wipe AS
SELECT x, y + sunk AS y, get_byte(bytes, byte) * 65536 + get_byte(bytes, byte + 1) * 256 + get_byte(bytes, byte + 2) AS rgb
FROM (SELECT * FROM screen.old_picture LIMIT 1) AS old
CROSS JOIN render.screen AS s
CROSS JOIN generate_series(0, s.width - 1) AS places (x)
JOIN screen.strips ON strip = x * 160 / s.width,
     LATERAL (SELECT greatest(fall, 0) * s.height / 200 AS sunk,
                     fixed(length(bytes) / (3 * old.width)) / s.height AS step) AS fallen,
     generate_series(0, s.height - 1 - sunk) AS lines (y),
     LATERAL (SELECT 3 * ((y * step >> 16) * old.width + x * old.width / s.width) AS byte) AS source;
