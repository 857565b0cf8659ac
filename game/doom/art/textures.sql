-- A level's wall textures are composed from their patches when it is loaded, so that a wall's pixel is a single look-up.
-- Any other texture is drawn straight from its patches, which is slower.

SET origin = 'derived';

-- One row: the placeholder, the flats, the level's textures column by column, and some black.
CREATE TABLE art.surfaces (texels BYTEA NOT NULL);

CREATE TABLE art.flats (id INTEGER PRIMARY KEY, first_texel INTEGER NOT NULL);

-- A column has `stride` texels, and a wall shows `period` of them before it repeats. The texels of a texture that is not
-- composed have numbers below 0.
CREATE TABLE art.textures (
    id INTEGER PRIMARY KEY,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    stride INTEGER NOT NULL,
    period INTEGER NOT NULL,
    first_texel INTEGER NOT NULL
);

-- The patches whose pictures exist. A later one is painted over an earlier one.
CREATE TABLE art.patches (
    id INTEGER NOT NULL,
    texture INTEGER NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    first_column INTEGER NOT NULL
);
CREATE INDEX ON art.patches (texture);

SET origin = 'built_in';

CREATE FUNCTION art.flat_size() RETURNS INTEGER RETURN 64 * 64;

-- A chequerboard of two greys, which stands in for what the files lack.
CREATE FUNCTION art.placeholder() RETURNS BYTEA
RETURN (SELECT string_agg(CASE WHEN ((texel >> 3) # (texel >> 9)) & 1 = 0 THEN '\x60'::BYTEA ELSE '\x68'::BYTEA END,
                          ''::BYTEA ORDER BY texel)
        FROM generate_series(0, art.flat_size() - 1) AS texels (texel));

CREATE FUNCTION art.blackness(size INTEGER) RETURNS BYTEA
RETURN substring((SELECT string_agg('\x00'::BYTEA, ''::BYTEA) FROM generate_series(1, 4096) AS texels (texel)),
                 1, size);

CREATE FUNCTION art.black_texel() RETURNS INTEGER RETURN coalesce((SELECT length(texels) - 1 FROM art.surfaces), 0);

CREATE FUNCTION art.wad_texels(first_texel INTEGER, size INTEGER) RETURNS BYTEA
RETURN substring((SELECT bytes FROM wad.texels), first_texel + 1, size);

-- A sprite will do if there is no other picture of that name.
CREATE FUNCTION art.picture_id(wanted TEXT) RETURNS INTEGER
RETURN coalesce((SELECT id FROM wad.pictures WHERE is_sprite = FALSE AND name = wanted),
                (SELECT id FROM wad.pictures WHERE is_sprite = TRUE AND name = wanted));

CREATE VIEW art.named_patches AS
SELECT tp.id, tp.texture, tp.x, tp.y, tp.picture AS name, art.picture_id(tp.picture) AS picture
FROM wad.texture_patches AS tp;

CREATE FUNCTION art.doom_period() RETURNS INTEGER RETURN 128;

-- Textures repeat at their true height, with one exception. Doom reads 128 rows of any column, and the IWAD's maps
-- were drawn that way. So a short texture of the IWAD runs on wherever Doom would find a picture there and not
-- garbage: into the rest of a tall patch, or into the next column of one that is composed of several.
CREATE VIEW art.texture_shapes AS
WITH makeups AS (
    SELECT p.texture, min(p.height) AS shortest_patch,
           sum(greatest(least(p.x + p.width, t.width) - greatest(p.x, 0), 0)) AS painted_columns
    FROM art.patches AS p
    JOIN wad.textures AS t ON t.id = p.texture
    WHERE t.height < art.doom_period()
      AND NOT EXISTS (SELECT FROM wad.lumps WHERE section = 'global' AND name IN ('TEXTURE1', 'TEXTURE2') AND file > 0)
    GROUP BY p.texture
)
SELECT t.id, t.width, t.height, NOT EXISTS (SELECT FROM art.patches WHERE texture = t.id) AS is_blank,
       CASE WHEN m.painted_columns <= t.width AND m.shortest_patch >= art.doom_period() THEN art.doom_period()
            ELSE t.height END AS stride,
       CASE WHEN m.painted_columns >= 2 * t.width THEN art.doom_period() ELSE stride END AS period
FROM wad.textures AS t
LEFT JOIN makeups AS m ON m.texture = t.id;

-- The rows from `top` to just before `bottom` that each post paints in a column of a texture; row r gets texel
-- `origin` + r. Doom ignores the height at which a patch is placed wherever it is the only one, and a post that starts
-- above the texture loses its end and not its start. Doom: R_GenerateLookup and R_DrawColumnInCache.
CREATE FUNCTION art.strokes(wanted INTEGER, across INTEGER, stride INTEGER)
RETURNS TABLE (patch INTEGER, top INTEGER, bottom INTEGER, origin INTEGER) LANGUAGE sql AS $$
    SELECT p.id, clamp(p.y + post.top, 0, stride), clamp(p.y + post.top + post.length, 0, stride),
           post.first_texel - greatest(p.y + post.top, 0)
    FROM (SELECT id, first_column + across - x AS picture_column, CASE WHEN count(*) OVER () > 1 THEN y ELSE 0 END AS y
          FROM art.patches
          WHERE texture = wanted AND across BETWEEN x AND x + width - 1) AS p
    JOIN wad.columns AS c ON c.id = p.picture_column,
         generate_series(c.first_post, c.last_post) AS posts (post_id)
    JOIN wad.posts AS post ON post.id = post_id
$$;

-- Every column is cut wherever a stroke starts or ends, and the last patch over each piece gives its texels, if any.
CREATE VIEW art.composed_runs AS
WITH texture_columns AS (
    SELECT id, x, stride, first_texel + x * stride AS place
    FROM art.textures, generate_series(0, width - 1) AS places (x)
    WHERE first_texel > 0
),
strokes AS MATERIALIZED (SELECT c.place, c.stride, s.* FROM texture_columns AS c, art.strokes(c.id, c.x, c.stride) AS s),
cuts AS (
    SELECT place, stride, 0 AS cut FROM texture_columns
    UNION ALL
    SELECT place, stride, top FROM strokes WHERE top > 0 AND top < bottom
    UNION ALL
    SELECT place, stride, bottom FROM strokes WHERE bottom < stride AND top < bottom
),
pieces AS (
    SELECT place, cut AS top, coalesce(lead(cut) OVER (PARTITION BY place ORDER BY cut), stride) - cut AS length FROM cuts
)
SELECT p.place + p.top AS place, p.length,
       p.top + (SELECT arg_max(s.origin, s.patch)
                FROM strokes AS s
                WHERE s.place = p.place AND s.top <= p.top AND s.bottom > p.top) AS first_texel
FROM pieces AS p
WHERE p.length > 0;

CREATE PROCEDURE art.list_patches() LANGUAGE plpgsql AS $$
DECLARE
    lost_count INTEGER := (SELECT count(DISTINCT name) FROM art.named_patches WHERE picture IS NULL);
BEGIN
    IF (SELECT sum(width::BIGINT * greatest(height, art.doom_period()))::BIGINT FROM wad.textures) > 1 << 30 THEN
        RAISE EXCEPTION 'the textures are too large: the limit is 1,073,741,824 texels in all';
    END IF;
    IF lost_count > 0 THEN
        RAISE WARNING 'textures name patches that the files lack: %, such as %',
            lost_count, (SELECT min(name) FROM art.named_patches WHERE picture IS NULL);
    END IF;
    INSERT INTO art.patches
    SELECT n.id, n.texture, n.x, n.y, p.width, p.height, p.first_column
    FROM art.named_patches AS n
    JOIN wad.pictures AS p ON p.id = n.picture
    ORDER BY n.id;

    INSERT INTO art.flats SELECT id, (id + 1) * art.flat_size() FROM wad.flats;
    INSERT INTO art.flats SELECT count(*), 0 FROM wad.flats;
    INSERT INTO wad.flats SELECT count(*), 'missing', -1, 0 FROM wad.flats;
    INSERT INTO wad.textures SELECT count(*), 'missing', -1, 64, 64 FROM wad.textures;
END $$;

CREATE SYSTEM compose_surfaces IN files_loaded AS CALL art.list_patches();

-- The textures that the map names, those that its switches and animations turn them into, and the skies.
CREATE VIEW art.level_textures AS
WITH named AS (
    SELECT upper_texture AS name FROM wad.sidedefs
    UNION SELECT lower_texture FROM wad.sidedefs
    UNION SELECT middle_texture FROM wad.sidedefs
    UNION SELECT name FROM wad.textures WHERE name LIKE '%SKY%'
    UNION SELECT upper(value) FROM wad.map_entries WHERE lower(key) = 'skytexture' AND upper(map) = (SELECT name FROM wad.map)
),
used AS (SELECT t.id, t.place FROM named JOIN wad.textures AS t USING (name))
SELECT id FROM used
UNION SELECT f.other_texture FROM used JOIN switch_faces AS f ON f.texture = used.id
UNION SELECT frame.id
      FROM animations AS a
      JOIN wad.textures AS frame ON frame.place BETWEEN a.rank AND a.rank + a.frame_count - 1
      WHERE NOT a.is_flat AND EXISTS (SELECT FROM used WHERE place BETWEEN a.rank AND a.rank + a.frame_count - 1);

-- A texture without any patch is the placeholder. Past 2^27 texels, a level's textures are left as they are.
CREATE PROCEDURE art.compose_level() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE art.textures, art.surfaces;
    INSERT INTO art.textures
    SELECT id, CASE WHEN is_blank THEN 64 ELSE width END, CASE WHEN is_blank THEN 64 ELSE height END,
           CASE WHEN is_blank THEN 64 ELSE stride END,
           CASE WHEN is_blank THEN 64 WHEN is_composed THEN period ELSE stride END,
           CASE WHEN is_blank THEN 0
                WHEN is_composed THEN (SELECT count(*) FROM wad.flats) * art.flat_size() + composed_end - width * stride
                ELSE -end_texel END
    FROM (SELECT *, NOT is_blank AND id IN (SELECT id FROM art.level_textures) AS is_wanted,
                 sum(width * stride) OVER (ORDER BY id) AS end_texel,
                 sum(width * stride * is_wanted::INTEGER) OVER (ORDER BY id) AS composed_end,
                 is_wanted AND composed_end < 1 << 27 AS is_composed
          FROM art.texture_shapes) AS placed
    ORDER BY id;

    INSERT INTO art.surfaces
    SELECT string_agg(texels, ''::BYTEA ORDER BY place)
    FROM (SELECT 0 AS place, art.placeholder() AS texels
          UNION ALL
          SELECT (id + 1) * art.flat_size(), art.wad_texels(first_texel, art.flat_size()) FROM wad.flats WHERE place >= 0
          UNION ALL
          SELECT place, coalesce(art.wad_texels(first_texel, length), art.blackness(length)) FROM art.composed_runs
          UNION ALL
          SELECT highest_fixed(), art.blackness(art.doom_period())) AS parts;
END $$;

-- Which column of a texture lies `u` texels along a wall.
CREATE FUNCTION art.wrapped(u INTEGER, size INTEGER) RETURNS INTEGER
RETURN u % size + CASE WHEN u % size < 0 THEN size ELSE 0 END;
