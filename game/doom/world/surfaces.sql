-- Switches, scrolling walls, and animated textures and flats.

SET origin = 'state';

CREATE TYPE side_part AS ENUM ('upper', 'middle', 'lower');

-- For repaint_sides(): the textures to be put on sides, each at the end of the tic that is `due`.
CREATE TABLE repaints (side INTEGER NOT NULL, part side_part NOT NULL, texture INTEGER NOT NULL,
                       sector INTEGER NOT NULL, due INTEGER NOT NULL);

CREATE TABLE scrollers (side INTEGER PRIMARY KEY, speed INTEGER NOT NULL);

-- Each frame of each animation. No two animations share a `place`, and the first one sets the phase.
CREATE TABLE animated_surfaces (
    is_flat BOOLEAN NOT NULL,
    id INTEGER NOT NULL,
    place INTEGER NOT NULL CHECK (place BETWEEN 0 AND largest_count() - 1),
    first_place INTEGER NOT NULL CHECK (first_place BETWEEN 0 AND largest_count() - 1),
    frame_count INTEGER NOT NULL CHECK (frame_count BETWEEN 1 AND largest_count()),
    tics INTEGER NOT NULL CHECK (tics > 0)
);

-- What to draw for each texture and flat.
CREATE TABLE texture_frames (id INTEGER PRIMARY KEY, shown INTEGER NOT NULL);
CREATE TABLE flat_frames (id INTEGER PRIMARY KEY, shown INTEGER NOT NULL);

SET origin = 'built_in';

CREATE FUNCTION button_tics() RETURNS INTEGER RETURN 35;

CREATE VIEW switch_faces WITH (shared) AS
WITH pairs AS (
    SELECT d.id, off_face.id AS off_texture, on_face.id AS on_texture
    FROM switch_defs AS d
    JOIN wad.textures AS off_face ON off_face.name = d.off_texture
    JOIN wad.textures AS on_face ON on_face.name = d.on_texture
)
SELECT 2 * id AS rank, off_texture AS texture, on_texture AS other_texture FROM pairs
UNION ALL
SELECT 2 * id + 1, on_texture, off_texture FROM pairs;

CREATE VIEW thrown_switches AS
SELECT s.id AS side, parts.part::side_part AS part, f.texture, f.other_texture, l.front_sector AS sector, a.repeats
FROM spent_activations AS a
JOIN lines AS l ON l.id = a.line
JOIN sides AS s ON s.id = l.front_side
CROSS JOIN (VALUES (1, 'upper'), (2, 'middle'), (3, 'lower')) AS parts (place, part)
JOIN switch_faces AS f
  ON f.texture = CASE parts.place WHEN 1 THEN s.upper_texture WHEN 2 THEN s.middle_texture ELSE s.lower_texture END
WHERE a.kind <> 'cross' AND NOT a.is_manual
QUALIFY row_number() OVER (PARTITION BY s.id ORDER BY f.rank, parts.place) = 1;

-- A switch that repeats is a button, which pops out again. Doom: P_ChangeSwitchTexture.
CREATE SYSTEM throw_switches IN activating
WHEN (EXISTS (SELECT FROM spent_activations WHERE kind <> 'cross' AND NOT is_manual)) AS
INSERT INTO repaints
SELECT side, part, other_texture, sector, level_time() FROM thrown_switches
UNION ALL
SELECT t.side, t.part, t.texture, t.sector, level_time() + button_tics() - 1
FROM thrown_switches AS t
WHERE t.repeats AND NOT EXISTS (SELECT FROM repaints WHERE side = t.side);

CREATE PROCEDURE repaint_sides() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE sides AS s
    SET upper_texture = CASE WHEN r.part = 'upper' THEN r.texture ELSE s.upper_texture END,
        middle_texture = CASE WHEN r.part = 'middle' THEN r.texture ELSE s.middle_texture END,
        lower_texture = CASE WHEN r.part = 'lower' THEN r.texture ELSE s.lower_texture END
    FROM repaints AS r
    WHERE r.due <= level_time() AND s.id = r.side;

    INSERT INTO sounds (sound, sector) SELECT 'swtchn', sector FROM repaints WHERE due <= level_time();
    DELETE FROM repaints WHERE due <= level_time();
END $$;

CREATE SYSTEM show_switches IN tic_end WHEN (EXISTS (SELECT FROM repaints WHERE due <= level_time())) AS
CALL repaint_sides();

CREATE SYSTEM scroll_walls IN tic_end AS
UPDATE sides AS s SET x_offset = plus(s.x_offset, c.speed) FROM scrollers AS c WHERE s.id = c.side;

CREATE VIEW surfaces WITH (shared) AS
SELECT TRUE AS is_flat, f.id, f.name, f.place, l.file, l.id AS rank
FROM wad.flat_lumps AS l JOIN wad.flats AS f ON f.id = l.flat
UNION ALL
SELECT FALSE, id, name, place, 0, place FROM wad.textures;

-- An animation runs through the last file that has both its ends, and shows whatever has replaced those frames since.
-- Each gets twice its length in places, which is room to start where Doom's number for its first frame would.
CREATE VIEW animations AS
WITH spans AS (
    SELECT d.is_flat, d.tics, opening.place, opening.rank, closing.rank - opening.rank + 1 AS frame_count
    FROM animation_defs AS d
    JOIN surfaces AS opening ON opening.is_flat = d.is_flat AND opening.name = d.first_name
    JOIN surfaces AS closing ON closing.is_flat = d.is_flat AND closing.name = d.last_name
    WHERE closing.file = opening.file AND closing.rank - opening.rank BETWEEN 0 AND 1023
    QUALIFY row_number() OVER (PARTITION BY d.is_flat, d.first_name ORDER BY opening.rank DESC, closing.rank) = 1
)
SELECT is_flat, tics, rank, frame_count,
       (room - frame_count - (room - place % frame_count) % frame_count)::INTEGER AS first_place
FROM (SELECT *, sum(2 * frame_count) OVER (ORDER BY is_flat, rank) AS room FROM spans) AS placed;

CREATE PROCEDURE list_surfaces() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE repaints, scrollers, animated_surfaces, texture_frames, flat_frames;

    INSERT INTO scrollers
    SELECT l.front_side, wrap_signed(count(*) * fixed(1))
    FROM special_lines AS s
    JOIN line_special_defs AS d ON d.id = s.special
    JOIN lines AS l ON l.id = s.line
    WHERE d.effect = 'scroll'
    GROUP BY l.front_side;

    INSERT INTO animated_surfaces
    SELECT a.is_flat, frame.id, a.first_place + nth, a.first_place, a.frame_count, a.tics
    FROM animations AS a
    CROSS JOIN generate_series(0, a.frame_count - 1) AS frames (nth)
    JOIN surfaces AS frame ON frame.is_flat = a.is_flat AND frame.rank = a.rank + nth;

    INSERT INTO texture_frames SELECT id, id FROM wad.textures ORDER BY id;
    INSERT INTO flat_frames SELECT id, id FROM wad.flats ORDER BY id;
END $$;

CREATE SYSTEM find_surfaces IN level_start AS CALL list_surfaces();

-- Doom: P_UpdateSpecials.
CREATE VIEW turning_frames AS
SELECT a.is_flat, a.id, shown.id AS shown
FROM animated_surfaces AS a
JOIN animated_surfaces AS shown
  ON shown.is_flat = a.is_flat AND shown.place = a.first_place + (level_time() / a.tics + a.place) % a.frame_count;

CREATE PROCEDURE turn_frames() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE texture_frames AS f SET shown = t.shown
    FROM turning_frames AS t WHERE NOT t.is_flat AND f.id = t.id AND f.shown <> t.shown;
    UPDATE flat_frames AS f SET shown = t.shown
    FROM turning_frames AS t WHERE t.is_flat AND f.id = t.id AND f.shown <> t.shown;
END $$;

CREATE SYSTEM animate_surfaces IN tic_end WHEN (EXISTS (SELECT FROM animation_defs WHERE level_time() % tics = 0)) AS
CALL turn_frames();
