-- Wall textures are composed from their patches once, so that a wall's pixel is a single look-up.

SET origin = 'derived';

-- One row: the placeholder, the flats, the textures column by column, and some black.
CREATE TABLE art.surfaces (texels BYTEA NOT NULL);

CREATE TABLE art.flats (id INTEGER PRIMARY KEY, first_texel INTEGER NOT NULL);

-- A column has `stride` texels, and a wall shows `period` of them before it repeats.
CREATE TABLE art.textures (
    id INTEGER PRIMARY KEY,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    stride INTEGER NOT NULL,
    period INTEGER NOT NULL,
    first_column INTEGER NOT NULL,
    first_texel INTEGER NOT NULL
);

-- Each texture column from top to bottom, in runs that come from one post or from none.
-- `first_texel` is in wad.texels, and is NULL for a hole.
CREATE TABLE art.texture_runs (
    texture_column INTEGER NOT NULL,
    top INTEGER NOT NULL,
    length INTEGER NOT NULL,
    first_texel INTEGER
);
CREATE INDEX ON art.texture_runs (texture_column);

SET origin = 'state';

-- Textures are composed a batch at a time, so that the work needs little memory. These are empty afterwards.
CREATE TABLE art.batch (
    id INTEGER PRIMARY KEY, width INTEGER NOT NULL, height INTEGER NOT NULL, first_column INTEGER NOT NULL);
CREATE TABLE art.new_runs (
    texture_column INTEGER NOT NULL, top INTEGER NOT NULL, length INTEGER NOT NULL, first_texel INTEGER);
CREATE TABLE art.sheets (id SERIAL, texels BYTEA);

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

-- The picture that each patch names. A sprite will do if there is no other of that name.
CREATE VIEW art.patches AS
SELECT tp.id, tp.texture, tp.x, tp.y, tp.picture AS name,
       coalesce((SELECT id FROM wad.pictures WHERE is_sprite = FALSE AND name = tp.picture),
                (SELECT id FROM wad.pictures WHERE is_sprite = TRUE AND name = tp.picture)) AS picture
FROM wad.texture_patches AS tp;

CREATE FUNCTION art.doom_period() RETURNS INTEGER RETURN 128;

-- Textures repeat at their true height, with one exception. Doom reads 128 rows of any column, and the IWAD's maps
-- were drawn that way. So a short texture of the IWAD runs on wherever Doom would find a picture there and not
-- garbage: into the rest of a tall patch, or into the next column of one that is composed of several.
CREATE VIEW art.texture_shapes WITH (shared) AS
WITH makeups AS (
    SELECT p.texture, min(picture.height) AS shortest_patch,
           sum(greatest(least(p.x + picture.width, t.width) - greatest(p.x, 0), 0)) AS painted_columns
    FROM art.patches AS p
    JOIN wad.textures AS t ON t.id = p.texture
    JOIN wad.pictures AS picture ON picture.id = p.picture
    WHERE t.height < art.doom_period()
      AND NOT EXISTS (SELECT FROM wad.lumps WHERE section = 'global' AND name IN ('TEXTURE1', 'TEXTURE2') AND file > 0)
    GROUP BY p.texture
)
SELECT t.id, t.width, t.height,
       CASE WHEN m.painted_columns <= t.width AND m.shortest_patch >= art.doom_period() THEN art.doom_period()
            ELSE t.height END AS stride,
       CASE WHEN m.painted_columns >= 2 * t.width THEN art.doom_period() ELSE stride END AS period
FROM wad.textures AS t
LEFT JOIN makeups AS m ON m.texture = t.id;

-- Each column of a patch, in the texture column where it lands. Doom ignores the height at which a patch is placed
-- wherever it is the only one. Doom: R_GenerateLookup.
CREATE VIEW art.patch_columns AS
SELECT p.id AS patch, t.first_column + across AS texture_column, t.height,
       picture.first_column + across - p.x AS picture_column,
       CASE WHEN count(*) OVER (PARTITION BY t.first_column + across) > 1 THEN p.y ELSE 0 END AS y
FROM art.patches AS p
JOIN art.batch AS t ON t.id = p.texture
JOIN wad.pictures AS picture ON picture.id = p.picture,
     generate_series(greatest(p.x, 0), least(p.x + picture.width, t.width) - 1) AS places (across);

-- The rows from `top` to just before `bottom` that each post paints; row r gets texel `origin` + r. A post that starts
-- above the texture loses its end and not its start, as in Doom. Doom: R_DrawColumnInCache.
CREATE VIEW art.strokes WITH (shared) AS
SELECT pc.texture_column, pc.patch, pc.height,
       clamp(pc.y + post.top, 0, pc.height) AS top,
       clamp(pc.y + post.top + post.length, 0, pc.height) AS bottom,
       post.first_texel - greatest(pc.y + post.top, 0) AS origin
FROM art.patch_columns AS pc
JOIN wad.columns AS c ON c.id = pc.picture_column,
     generate_series(c.first_post, c.last_post) AS posts (post_id)
JOIN wad.posts AS post ON post.id = post_id;

-- Every column is cut wherever a stroke starts or ends, and the last patch over each piece gives its texels.
CREATE VIEW art.composed_runs AS
WITH cuts AS (
    SELECT t.first_column + x AS texture_column, t.height, 0 AS cut
    FROM art.batch AS t, generate_series(0, t.width - 1) AS places (x)
    UNION ALL
    SELECT texture_column, height, top FROM art.strokes WHERE top > 0 AND top < bottom
    UNION ALL
    SELECT texture_column, height, bottom FROM art.strokes WHERE bottom < height AND top < bottom
),
pieces AS (
    SELECT texture_column, cut AS top,
           coalesce(lead(cut) OVER (PARTITION BY texture_column ORDER BY cut), height) - cut AS length
    FROM cuts
)
SELECT p.texture_column, p.top, p.length,
       p.top + (SELECT arg_max(s.origin, s.patch)
                FROM art.strokes AS s
                WHERE s.texture_column = p.texture_column AND s.top <= p.top AND s.bottom > p.top) AS first_texel
FROM pieces AS p
WHERE p.length > 0;

CREATE PROCEDURE art.compose_batch(number INTEGER) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO art.batch SELECT id, width, stride, first_column FROM art.textures WHERE first_column >> 12 = number;
    INSERT INTO art.new_runs SELECT * FROM art.composed_runs;
    INSERT INTO art.sheets (texels)
    SELECT string_agg(coalesce(art.wad_texels(first_texel, length), art.blackness(length)), ''::BYTEA
                      ORDER BY texture_column, top)
    FROM art.new_runs
    WHERE texture_column >= (SELECT min(first_column) FROM art.batch);
    TRUNCATE art.batch;
END $$;

CREATE PROCEDURE art.compose_surfaces() LANGUAGE plpgsql AS $$
DECLARE
    lost_count INTEGER := (SELECT count(DISTINCT name) FROM art.patches WHERE picture IS NULL);
    flat_count INTEGER := (SELECT count(*) FROM wad.flats);
    texture_count INTEGER := (SELECT count(*) FROM wad.textures);
BEGIN
    IF (SELECT sum(width::BIGINT * stride) FROM art.texture_shapes) > 1 << 28 THEN
        RAISE EXCEPTION 'the textures are too large: the limit is 268,435,456 texels in all';
    END IF;
    IF lost_count > 0 THEN
        RAISE WARNING 'textures name patches that the files lack: %, such as %',
            lost_count, (SELECT min(name) FROM art.patches WHERE picture IS NULL);
    END IF;

    INSERT INTO art.flats SELECT id, (id + 1) * art.flat_size() FROM wad.flats;
    INSERT INTO art.textures
    SELECT id, width, height, stride, period, sum(width) OVER so_far - width,
           (flat_count + 1) * art.flat_size() + sum(width * stride) OVER so_far - width * stride
    FROM art.texture_shapes
    WINDOW so_far AS (ORDER BY id);

    INSERT INTO art.sheets (texels) VALUES (art.placeholder());
    INSERT INTO art.sheets (texels)
    SELECT string_agg(art.wad_texels(first_texel, art.flat_size()), ''::BYTEA ORDER BY id) FROM wad.flats;
    FOR number IN 0..(SELECT coalesce(max(first_column), 0) >> 12 FROM art.textures) LOOP
        CALL art.compose_batch(number);
    END LOOP;
    INSERT INTO art.sheets (texels) VALUES (art.blackness(art.doom_period()));
    INSERT INTO art.texture_runs SELECT * FROM art.new_runs;
    INSERT INTO art.surfaces SELECT string_agg(texels, ''::BYTEA ORDER BY id) FROM art.sheets;
    TRUNCATE art.new_runs, art.sheets RESTART IDENTITY;

    INSERT INTO wad.flats VALUES (flat_count, 'missing', -1, 0);
    INSERT INTO art.flats VALUES (flat_count, 0);
    INSERT INTO wad.textures VALUES (texture_count, 'missing', -1, 64, 64);
    INSERT INTO art.textures VALUES (texture_count, 64, 64, 64, 64, -64, 0);
    UPDATE art.textures AS t
    SET width = 64, height = 64, stride = 64, period = 64, first_column = -64, first_texel = 0
    WHERE t.id IN (SELECT texture FROM art.patches GROUP BY texture HAVING count(picture) = 0);
END $$;

CREATE SYSTEM compose_surfaces IN files_loaded AS CALL art.compose_surfaces();

-- Which column of a texture lies `u` texels along a wall.
CREATE FUNCTION art.wrapped(u INTEGER, size INTEGER) RETURNS INTEGER
RETURN u % size + CASE WHEN u % size < 0 THEN size ELSE 0 END;
