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
    ('MAP06', FALSE, 'C1TEXT', 'BGFLAT06'), ('MAP11', FALSE, 'C2TEXT', 'BGFLAT11'),
    ('MAP20', FALSE, 'C3TEXT', 'BGFLAT20'), ('MAP30', FALSE, 'C4TEXT', 'BGFLAT30'),
    ('MAP15', TRUE, 'C5TEXT', 'BGFLAT15'), ('MAP31', TRUE, 'C6TEXT', 'BGFLAT31');

-- The story that follows this level, if there is one.
CREATE VIEW screen.story AS
SELECT game_text(words) AS words, flat_id(upper(game_text(flat))) AS flat
FROM screen.interlude AS i
JOIN screen.story_defs AS s ON s.map = map_name(i.episode, i.map)
WHERE i.is_secret OR NOT s.needs_secret_exit;

CREATE FUNCTION screen.tics_per_letter() RETURNS INTEGER RETURN 3;

-- In Doom II a story waits for a button. In an episode it lingers a while after its last letter.
CREATE FUNCTION screen.story_is_over() RETURNS BOOLEAN
RETURN CASE WHEN is_commercial() THEN screen.stage_tics() > 50 AND EXISTS (SELECT FROM commands WHERE fire OR use)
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
WHERE stage = 'ending' AND episode = 3 AND NOT is_commercial();

CREATE VIEW screen.ending_pictures AS
SELECT screen.backdrop_layer() AS layer,
       CASE episode WHEN 1 THEN screen.order_picture() WHEN 2 THEN 'VICTORY2' WHEN 4 THEN 'ENDPIC'
            ELSE 'CREDIT' END AS picture,
       screen.centred(picture) AS x, 0 AS y
FROM screen.shown_stage
WHERE stage = 'ending' AND NOT EXISTS (SELECT FROM screen.panorama)
UNION ALL SELECT screen.backdrop_layer(), 'PFUB1', panned, 0 FROM screen.panorama
UNION ALL SELECT screen.backdrop_layer(), 'PFUB2', panned - 320, 0 FROM screen.panorama
UNION ALL SELECT screen.label_layer(), 'END' || holes::TEXT, 108, 68 FROM screen.panorama;
