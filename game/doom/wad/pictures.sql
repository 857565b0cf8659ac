-- The art as the files hold it. A texel is a byte of wad.texels, and is named by its offset there.

SET origin = 'derived';

-- One row: every picture and flat lump, end to end.
CREATE TABLE wad.texels (bytes BYTEA NOT NULL);

-- One row: PLAYPAL, with 768 bytes a palette, and COLORMAP, with 256 bytes a shade.
CREATE TABLE wad.colours (palettes BYTEA NOT NULL, shades BYTEA NOT NULL);

-- Wall patches, sprites and the graphics of the screens. A picture's columns have consecutive ids.
CREATE TABLE wad.pictures (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    is_sprite BOOLEAN NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    left_offset INTEGER NOT NULL,
    top_offset INTEGER NOT NULL,
    first_column INTEGER NOT NULL,
    UNIQUE (is_sprite, name)
);

-- A column with no posts has a last_post below its first.
CREATE TABLE wad.columns (
    id INTEGER PRIMARY KEY,
    first_post INTEGER NOT NULL,
    last_post INTEGER NOT NULL
);

-- An opaque run of texels down a column.
CREATE TABLE wad.posts (
    id INTEGER PRIMARY KEY,
    top INTEGER NOT NULL,
    length INTEGER NOT NULL,
    first_texel INTEGER NOT NULL
);

-- 64 by 64 texels, row by row. A flat that replaces another takes its id. `place` is its number, markers included,
-- in one range that has each file's flats after those of earlier files that it does not replace.
CREATE TABLE wad.flats (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    place INTEGER NOT NULL,
    first_texel INTEGER NOT NULL
);

-- Every flat lump, replaced or not, in the order of the files. Animations go by this order.
CREATE TABLE wad.flat_lumps (id INTEGER PRIMARY KEY, file INTEGER NOT NULL, flat INTEGER NOT NULL);

-- The records of the ANIMATED and SWITCHES lumps. An edition is 1 for shareware, 2 for registered and 3 for Doom II.
CREATE TABLE wad.animations (
    id INTEGER PRIMARY KEY, is_flat BOOLEAN NOT NULL, first_name TEXT NOT NULL, last_name TEXT NOT NULL,
    tics INTEGER NOT NULL);
CREATE TABLE wad.switches (
    id INTEGER PRIMARY KEY, off_texture TEXT NOT NULL, on_texture TEXT NOT NULL, edition INTEGER NOT NULL);

-- The lumps between C_START and C_END, each with 33 shades of 256 bytes like COLORMAP.
CREATE TABLE wad.colormaps (id INTEGER PRIMARY KEY, name TEXT NOT NULL, shades BYTEA NOT NULL);

-- TRANMAP, and any other lump of its size: byte 256 * behind + pane is the colour seen through a translucent pane.
CREATE TABLE wad.blends (id INTEGER PRIMARY KEY, name TEXT NOT NULL, colours BYTEA NOT NULL);

-- TEXTURE1 and TEXTURE2, without repeated names. Texture 0 is never drawn: it stands for none.
-- `place` is its number as Doom counts, repeats included.
CREATE TABLE wad.textures (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    place INTEGER NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL
);

-- The pictures that make up each texture, painted in order of id.
CREATE TABLE wad.texture_patches (
    id INTEGER PRIMARY KEY,
    texture INTEGER NOT NULL,
    picture TEXT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL
);

-- A side's texture by name: 0 for none, and the placeholder from art/ if there is no such texture.
CREATE FUNCTION texture_id(texture_name TEXT) RETURNS INTEGER
RETURN CASE WHEN texture_name IN ('-', '') THEN 0
            ELSE coalesce((SELECT id FROM wad.textures WHERE name = texture_name),
                          (SELECT id FROM wad.textures WHERE name = 'missing')) END;

CREATE FUNCTION flat_id(flat_name TEXT) RETURNS INTEGER
RETURN coalesce((SELECT id FROM wad.flats WHERE name = flat_name), (SELECT id FROM wad.flats WHERE name = 'missing'));

CREATE FUNCTION sky_flat() RETURNS INTEGER
RETURN coalesce((SELECT id FROM wad.flats WHERE name = 'F_SKY1'), -1);
