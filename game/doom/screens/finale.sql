-- The stories that are told after some maps, and the pictures that end an episode.

CREATE TABLE screen.story_defs (
    map TEXT PRIMARY KEY,
    needs_secret_exit BOOLEAN NOT NULL,
    words TEXT NOT NULL, -- these two are mnemonics
    flat TEXT NOT NULL
);
INSERT INTO screen.story_defs VALUES
    ('E1M8', FALSE, 'E1TEXT', 'BGFLATE1'), ('E2M8', FALSE, 'E2TEXT', 'BGFLATE2'),
    ('E3M8', FALSE, 'E3TEXT', 'BGFLATE3'), ('E4M8', FALSE, 'E4TEXT', 'BGFLATE4'),
    ('E5M8', FALSE, 'E5TEXT', 'BGFLATE5'), ('E6M8', FALSE, 'E6TEXT', 'BGFLATE6'),
    ('MAP06', FALSE, 'C1TEXT', 'BGFLAT06'), ('MAP11', FALSE, 'C2TEXT', 'BGFLAT11'),
    ('MAP20', FALSE, 'C3TEXT', 'BGFLAT20'), ('MAP30', FALSE, 'C4TEXT', 'BGFLAT30'),
    ('MAP15', TRUE, 'C5TEXT', 'BGFLAT15'), ('MAP31', TRUE, 'C6TEXT', 'BGFLAT31');

-- The story that follows this level, if there is one. Its backdrop is a flat, or failing that a picture.
CREATE VIEW screen.story WITH (shared) AS
SELECT words, CASE WHEN picture IS NULL THEN flat_id(backdrop) END AS flat, picture
FROM (SELECT coalesce(CASE WHEN i.is_secret THEN m.secret_story ELSE m.story END,
                      screen.text_or(screen.mission_letter() || ltrim(s.words, 'C'), NULL),
                      game_text(s.words)) AS words,
             coalesce(m.story_backdrop, upper(game_text(s.flat)), 'FLOOR4_8') AS backdrop
      FROM screen.interlude AS i
      LEFT JOIN map_defs AS m ON m.map = map_name(i.episode, i.map)
      LEFT JOIN screen.story_defs AS s
        ON s.map = map_name(i.episode, i.map) AND (i.is_secret OR NOT s.needs_secret_exit)) AS told,
     LATERAL (SELECT CASE WHEN flat_id(backdrop) = flat_id('missing') AND screen.has_lump(backdrop)
                          THEN backdrop END AS picture) AS drawn
WHERE words <> '';

-- How the game ends, if it ends after this level: with a picture, the panorama or the cast call.
CREATE VIEW screen.ending AS
SELECT coalesce(m.ending, CASE WHEN is_commercial() THEN 'cast' WHEN i.episode = 3 THEN 'panorama' ELSE 'picture' END)
           AS kind,
       coalesce(m.end_picture,
                CASE i.episode WHEN 1 THEN screen.order_picture() WHEN 2 THEN 'VICTORY2' WHEN 4 THEN 'ENDPIC'
                     ELSE CASE WHEN screen.has_lump('SIGILEND') THEN 'SIGILEND' ELSE 'CREDIT' END END) AS picture
FROM screen.interlude AS i
LEFT JOIN map_defs AS m ON m.map = map_name(i.episode, i.map);

CREATE FUNCTION screen.tics_per_letter() RETURNS INTEGER RETURN 3;

-- A story waits for a button, but at the end of an episode it lingers a while after its last letter.
CREATE FUNCTION screen.story_is_over() RETURNS BOOLEAN
RETURN CASE WHEN is_commercial() OR (SELECT next_map IS NOT NULL FROM screen.interlude)
            THEN screen.stage_tics() > 50 + in_doom_order()::INTEGER
                                      AND EXISTS (SELECT FROM commands WHERE fire OR use)
            ELSE screen.stage_tics() > (SELECT length(words) * screen.tics_per_letter() + 250 FROM screen.story) END;

-- Doom: F_TextWrite.
CREATE VIEW screen.story_texts AS
SELECT screen.label_layer() AS layer, left(s.words, greatest(i.tics - 10, 0) / screen.tics_per_letter()) AS words,
       10 AS x, 10 AS y, 11 AS spacing
FROM screen.shown_stage AS i, screen.story AS s
WHERE i.stage = 'story';

CREATE VIEW screen.story_dots AS
SELECT screen.backdrop_layer() AS layer, x, y, get_byte(t.bytes, f.first_texel + (y & 63) * 64 + (x & 63)) AS colour
FROM screen.shown_stage AS i, wad.texels AS t, screen.story AS s
JOIN wad.flats AS f ON f.id = s.flat,
     generate_series(0, 199) AS lines (y), generate_series(0, 319) AS places (x)
WHERE i.stage = 'story';

-- The third episode ends by panning across two pictures, and then shooting "the end" full of holes.
-- Doom: F_BunnyScroll.
CREATE VIEW screen.panorama AS
SELECT clamp((tics - 230) / 2, 0, 320) AS panned,
       CASE WHEN tics >= 1130 THEN clamp((tics - 1180) / 5, 0, 6) END AS holes,
       tics BETWEEN 1185 AND 1210 AND tics % 5 = 0 AS is_shot
FROM screen.shown_stage
WHERE stage = 'ending' AND (SELECT kind = 'panorama' FROM screen.ending);

CREATE VIEW screen.ending_pictures AS
SELECT screen.backdrop_layer() AS layer, e.picture, screen.centred(e.picture) AS x, 0 AS y
FROM screen.shown_stage AS i, screen.ending AS e
WHERE i.stage = 'ending' AND e.kind = 'picture'
UNION ALL
SELECT screen.backdrop_layer(), s.picture, screen.centred(s.picture), 0
FROM screen.shown_stage AS i, screen.story AS s
WHERE i.stage = 'story' AND s.picture IS NOT NULL
UNION ALL SELECT screen.backdrop_layer(), 'PFUB1', panned, 0 FROM screen.panorama
UNION ALL SELECT screen.backdrop_layer(), 'PFUB2', panned - art.picture_width('PFUB2'), 0 FROM screen.panorama
UNION ALL SELECT screen.label_layer(), 'END' || holes::TEXT, 108, 68 FROM screen.panorama;
