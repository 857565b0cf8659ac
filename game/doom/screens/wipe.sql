-- The melt: the old picture slides off the new one, in strips two pixels wide.

SET origin = 'state';

-- One row during a wipe: 320 by 200 pixels of three bytes.
CREATE TABLE screen.old_picture (bytes BYTEA NOT NULL CHECK (length(bytes) = 320 * 200 * 3));

-- A strip waits while its fall is negative.
CREATE TABLE screen.strips (strip INTEGER PRIMARY KEY, fall INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION screen.is_wiping() RETURNS BOOLEAN RETURN EXISTS (SELECT FROM screen.strips);

-- The strips' waits are a random walk, folded to stay within 16 tics.
CREATE PROCEDURE screen.begin_wipe(picture BYTEA) LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE screen.old_picture, screen.strips;
    INSERT INTO screen.old_picture VALUES (picture);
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

CREATE VIEW screen.wipe_pixels AS
SELECT (y + greatest(fall, 0)) * 320 + x AS pixel,
       get_byte(bytes, 3 * (y * 320 + x)) * 65536 + get_byte(bytes, 3 * (y * 320 + x) + 1) * 256
           + get_byte(bytes, 3 * (y * 320 + x) + 2) AS rgb
FROM screen.old_picture, screen.strips,
     generate_series(2 * strip, 2 * strip + 1) AS places (x),
     generate_series(0, 199 - greatest(fall, 0)) AS lines (y);
