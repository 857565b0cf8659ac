-- A sprite lump's name says what it shows: TROOA2A8 is frame A of TROO from direction 2, and mirrored it is the
-- same frame from direction 8. Direction 0 serves for all eight.

SET origin = 'derived';

CREATE TABLE art.sprite_frames (
    id INTEGER PRIMARY KEY,
    sprite TEXT NOT NULL,
    frame INTEGER NOT NULL,
    UNIQUE (sprite, frame)
);

-- id = sprite frame * 8 + direction, where direction 0 is the front. Sizes are in texels.
CREATE TABLE art.sprite_views (
    id INTEGER PRIMARY KEY,
    first_column INTEGER NOT NULL,
    width INTEGER NOT NULL,
    left_offset INTEGER NOT NULL,
    top_offset INTEGER NOT NULL,
    is_mirrored BOOLEAN NOT NULL
);

SET origin = 'built_in';

CREATE VIEW art.sprite_uses AS
SELECT p.id AS picture, substr(p.name, 1, 4) AS sprite, half = 1 AS is_mirrored,
       ascii(substr(p.name, 5 + 2 * half, 1)) - ascii('A') AS frame,
       ascii(substr(p.name, 6 + 2 * half, 1)) - ascii('0') AS direction
FROM wad.pictures AS p, generate_series(0, 1) AS halves (half)
WHERE p.is_sprite AND length(p.name) >= 6 + 2 * half;

CREATE SYSTEM number_sprite_frames IN files_loaded AS
INSERT INTO art.sprite_frames
SELECT row_number() OVER (ORDER BY min(picture), frame) - 1, sprite, frame
FROM art.sprite_uses
GROUP BY sprite, frame;

-- The last lump made for a direction wins. If there is none, another direction stands in.
CREATE SYSTEM choose_sprite_views IN files_loaded AS
INSERT INTO art.sprite_views
SELECT f.id * 8 + wanted - 1, p.first_column, p.width, p.left_offset, p.top_offset, u.is_mirrored
FROM art.sprite_uses AS u
JOIN art.sprite_frames AS f ON f.sprite = u.sprite AND f.frame = u.frame
JOIN wad.pictures AS p ON p.id = u.picture,
     generate_series(1, 8) AS directions (wanted)
QUALIFY row_number() OVER (PARTITION BY f.id * 8 + wanted ORDER BY u.direction IN (0, wanted) DESC, p.id DESC) = 1
ORDER BY 1;

-- The states that have something to show.
CREATE VIEW art.state_frames WITH (shared) AS
SELECT s.id AS state, f.id AS sprite_frame, s.is_bright
FROM state_defs AS s
JOIN art.sprite_frames AS f ON f.sprite = s.sprite AND f.frame = s.frame;
