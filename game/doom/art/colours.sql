-- What the screen shows for each colour, in each shade of light and under each palette.

CREATE SCHEMA art;

-- Shades 0 to 31 go from bright to dark and 32 is invulnerability's. This one leaves a colour as it is.
CREATE FUNCTION art.unlit() RETURNS INTEGER RETURN 33;

CREATE FUNCTION art.shaded(shade INTEGER, colour INTEGER) RETURNS INTEGER
RETURN CASE WHEN shade = art.unlit() THEN colour
            ELSE get_byte((SELECT shades FROM wad.colours), shade * 256 + colour) END;

-- The VGA card had six bits a channel, and Doom's lowest gamma lifts the darker half by one.
CREATE FUNCTION art.channel(byte INTEGER) RETURNS INTEGER RETURN (byte + (byte < 128)::INTEGER) & 0xFC;

-- A tone is a colour in a shade: shade * 256 + colour.
CREATE FUNCTION art.tone(shade INTEGER, colour INTEGER) RETURNS INTEGER RETURN shade * 256 + colour;
CREATE FUNCTION art.tone_count() RETURNS INTEGER RETURN art.tone(art.unlit() + 1, 0);

SET origin = 'derived';

-- id = palette * tone_count() + tone, for Doom's 14 palettes.
CREATE TABLE art.tones (id INTEGER PRIMARY KEY, rgb INTEGER NOT NULL);

SET origin = 'built_in';

CREATE SYSTEM mix_tones IN files_loaded AS
INSERT INTO art.tones
SELECT palette * art.tone_count() + tone,
       art.channel(get_byte(c.palettes, entry)) * 65536
           + art.channel(get_byte(c.palettes, entry + 1)) * 256
           + art.channel(get_byte(c.palettes, entry + 2))
FROM wad.colours AS c,
     generate_series(0, 13) AS palettes (palette),
     generate_series(0, art.tone_count() - 1) AS tones (tone),
     LATERAL (SELECT 768 * least(palette, length(c.palettes) / 768 - 1)
                         + 3 * art.shaded(tone >> 8, tone & 255) AS entry) AS entries;

CREATE FUNCTION art.rgb(palette INTEGER, tone INTEGER) RETURNS INTEGER
RETURN (SELECT rgb FROM art.tones WHERE id = palette * art.tone_count() + least(tone, art.tone_count() - 1));
