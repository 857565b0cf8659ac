-- Words and pictures over the view: the message, and whatever mods add.

SET origin = 'state';

-- A row has its words, its picture or both, at a place on Doom's page. It shows to one player, or with NULL to all.
CREATE TABLE overlays (
    name TEXT NOT NULL,
    player INTEGER,
    x INTEGER NOT NULL CHECK (x BETWEEN -4096 AND 4096),
    y INTEGER NOT NULL CHECK (y BETWEEN -4096 AND 4096),
    words TEXT,
    picture TEXT, -- a lump, which may be a sprite's
    layer INTEGER NOT NULL DEFAULT 0 CHECK (layer BETWEEN 0 AND 29)
);

SET origin = 'built_in';

CREATE VIEW render.message WITH (shared) AS SELECT text FROM messages WHERE player = render.viewer();

CREATE VIEW render.own_overlays AS SELECT * FROM overlays WHERE coalesce(player, render.viewer()) = render.viewer();

-- Words lie over the pictures of their layer, and the message over everything. The message starts in the frame's
-- corner, and no line is wider than the page.
CREATE VIEW render.overlay_pictures AS
SELECT p.id AS picture, t.left_edge, t.x + letter.x AS x, t.y, t.layer
FROM (SELECT text AS words, 0 AS left_edge, 0 AS x, 0 AS y, 60 AS layer FROM render.message
      UNION ALL
      SELECT words, render.page_left(), x, y, 2 * layer + 1 FROM render.own_overlays WHERE words IS NOT NULL) AS t
CROSS JOIN art.letters(t.words) AS letter
JOIN wad.pictures AS p ON p.is_sprite = FALSE AND p.name = letter.picture
WHERE letter.x + letter.width <= 320
UNION ALL
SELECT art.picture_id(upper(picture)), render.page_left(), x, y, 2 * layer FROM render.own_overlays;
