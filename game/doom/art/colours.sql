-- What the screen shows for each colour, in each shade of light and under each palette.

CREATE SCHEMA art;

-- Shades 0 to 31 go from bright to dark and 32 is invulnerability's. This one leaves a colour as it is.
CREATE FUNCTION art.unlit() RETURNS INTEGER RETURN 33;

-- Colormap 0 is Doom's, and the others are those of Boom's maps.
CREATE VIEW art.colormaps AS
SELECT 0 AS id, shades FROM wad.colours UNION ALL SELECT id + 1, shades FROM wad.colormaps WHERE id < 64;

CREATE FUNCTION art.colormap_id(wanted TEXT) RETURNS INTEGER
RETURN coalesce((SELECT max(id) + 1 FROM wad.colormaps WHERE name = wanted AND id < 64), 0);

CREATE FUNCTION art.shaded(shades BYTEA, shade INTEGER, colour INTEGER) RETURNS INTEGER
RETURN CASE WHEN shade >= art.unlit() THEN colour ELSE get_byte(shades, least(shade, art.unlit() - 1) * 256 + colour) END;

CREATE FUNCTION art.shaded(shade INTEGER, colour INTEGER) RETURNS INTEGER
RETURN art.shaded((SELECT shades FROM wad.colours), shade, colour);

-- The VGA card had six bits a channel, and Doom's lowest gamma lifts the darker half by one.
CREATE FUNCTION art.channel(byte INTEGER) RETURNS INTEGER RETURN (byte + (byte < 128)::INTEGER) & 0xFC;

-- A tone is a colour in a shade: shade * 256 + colour.
CREATE FUNCTION art.tone(shade INTEGER, colour INTEGER) RETURNS INTEGER RETURN shade * 256 + colour;
CREATE FUNCTION art.tone_count() RETURNS INTEGER RETURN art.tone(art.unlit() + 1, 0);

SET origin = 'derived';

-- id = palette * tone_count() + tone, for Doom's 14 palettes under each colormap in turn.
CREATE TABLE art.tones (id INTEGER PRIMARY KEY, rgb INTEGER NOT NULL);

SET origin = 'built_in';

CREATE SYSTEM mix_tones IN files_loaded AS
INSERT INTO art.tones
SELECT (14 * m.id + palette) * art.tone_count() + tone,
       art.channel(get_byte(c.palettes, entry)) * 65536
           + art.channel(get_byte(c.palettes, entry + 1)) * 256
           + art.channel(get_byte(c.palettes, entry + 2))
FROM wad.colours AS c,
     art.colormaps AS m,
     generate_series(0, 13) AS palettes (palette),
     generate_series(0, art.tone_count() - 1) AS tones (tone),
     LATERAL (SELECT 768 * least(palette, length(c.palettes) / 768 - 1)
                         + 3 * art.shaded(m.shades, tone >> 8, tone & 255) AS entry) AS entries;

CREATE FUNCTION art.rgb(palette INTEGER, tone INTEGER) RETURNS INTEGER
RETURN (SELECT rgb FROM art.tones WHERE id = palette * art.tone_count() + least(tone, art.tone_count() - 1));

-- Blend 0 is the usual one, and the others are the tables that a map's lines name.
CREATE FUNCTION art.blend_id(wanted TEXT) RETURNS INTEGER
RETURN coalesce((SELECT max(id) + 1 FROM wad.blends WHERE name = wanted), 0);

CREATE VIEW art.palette AS
SELECT colour, get_byte(palettes, 3 * colour) AS red, get_byte(palettes, 3 * colour + 1) AS green,
       get_byte(palettes, 3 * colour + 2) AS blue
FROM wad.colours, generate_series(0, 255) AS entries (colour);

-- Without a TRANMAP lump, the usual blend is the colour nearest to 66% of the pane and 34% of what is behind. In 4,096ths,
-- `miss` is half the square of the distance, less a part that is the same for all colours. Boom: R_InitTranMap.
CREATE VIEW art.usual_blend WITH (shared) AS
WITH colours AS MATERIALIZED (SELECT *, (red * red + green * green + blue * blue) * 2048 AS size FROM art.palette)
SELECT behind.colour * 256 + pane.colour AS pair,
       (SELECT (min((miss::BIGINT << 8) + c.colour) & 255)::INTEGER
        FROM colours AS c,
             LATERAL (SELECT c.size - c.red * mix.red - c.green * mix.green - c.blue * mix.blue AS miss) AS misses) AS colour
FROM colours AS behind, colours AS pane,
     LATERAL (SELECT 2703 * pane.red + 1393 * behind.red AS red, 2703 * pane.green + 1393 * behind.green AS green,
                     2703 * pane.blue + 1393 * behind.blue AS blue) AS mix
WHERE art.blend_id('TRANMAP') = 0;

CREATE FUNCTION art.blended(blend INTEGER, behind INTEGER, pane INTEGER) RETURNS INTEGER
RETURN coalesce((SELECT get_byte(colours, behind * 256 + pane)
                 FROM wad.blends
                 WHERE id = CASE WHEN blend = 0 THEN art.blend_id('TRANMAP') ELSE blend END - 1),
                (SELECT colour FROM art.usual_blend WHERE pair = behind * 256 + pane), pane);
