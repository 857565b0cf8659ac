-- Stage 7: runs are clipped against each other, so that no pixel is worked out only to be covered.

-- Spectres and translucent panes depend on what lies behind them, and a row to either side. In each column, the veil is
-- the rows from the first that they touch to the last. Those are left to veils.sql, and numbered for it without gaps:
-- row y is spot `origin` + y.
CREATE VIEW render.veils WITH (shared) AS
SELECT x, y1, y2, minus(sum(y2 - y1 + 1) OVER (ORDER BY x), y2) AS origin
FROM (SELECT x, greatest(min(y1) - 1, 0) AS y1, least(max(y2) + 1, render.last_row()) AS y2
      FROM render.masked_strips
      WHERE NOT render.is_opaque(is_shadow, blend)
      GROUP BY x) AS extents;

-- Each column is cut at its top, and wherever a masked strip or the veil starts or ends. A piece runs from one cut to
-- the next, and may be empty. `depth` counts the strips on it.
CREATE VIEW render.pieces WITH (shared) AS
SELECT row_number() OVER down::INTEGER AS piece, strip, place >> 12 AS x, place & 4095 AS y1,
       least(coalesce(lead(place) OVER down, highest_fixed()) - (place & -4096), render.view_height()) - 1 AS y2,
       sum(change) OVER down AS depth
FROM (SELECT render.pair(x, 0) AS place, 0 AS change, 0 AS strip
      FROM generate_series(0, render.width() - 1) AS places (x)
      UNION ALL SELECT render.pair(x, y1), 1, strip FROM render.masked_strips
      UNION ALL SELECT render.pair(x, y2 + 1), -1, strip FROM render.masked_strips
      UNION ALL SELECT render.pair(x, y1), 1, 0 FROM render.veils
      UNION ALL SELECT render.pair(x, y2 + 1), -1, 0 FROM render.veils) AS cuts
WINDOW down AS (ORDER BY place ROWS UNBOUNDED PRECEDING);

-- The strip in front on each piece that has any.
CREATE VIEW render.fronts WITH (shared) AS
SELECT piece, wrap_signed(max((s.ink::BIGINT << 32) + s.strip)) AS strip
FROM (SELECT strip, min(piece) AS first_piece, max(piece) AS end_piece FROM render.pieces GROUP BY strip) AS ends
JOIN render.masked_strips AS s USING (strip),
     generate_series(first_piece, end_piece - 1) AS covered (piece)
GROUP BY piece;

CREATE VIEW render.clipped_masks AS
SELECT p.x, p.y1, p.y2, s.* EXCLUDE (x, y1, y2), least(render.tone_of(ink), art.tone(art.unlit(), 0)) AS first_tone
FROM render.fronts AS f
JOIN render.pieces AS p ON p.piece = f.piece
JOIN render.masked_strips AS s ON s.strip = f.strip
WHERE NOT EXISTS (SELECT FROM render.veils AS v WHERE v.x = p.x AND p.y1 BETWEEN v.y1 AND v.y2);

-- The pieces in which walls, floors and ceilings are seen.
CREATE VIEW render.openings WITH (shared) AS SELECT x, y1, y2 FROM render.pieces WHERE depth = 0 AND y1 <= y2;

CREATE VIEW render.solid_strips WITH (shared) AS
SELECT * FROM render.wall_strips UNION ALL SELECT * FROM render.sky_strips UNION ALL SELECT * FROM render.void_strips;

CREATE VIEW render.clipped_strips AS
SELECT s.* EXCLUDE (y1, y2), greatest(s.y1, o.y1) AS y1, least(s.y2, o.y2) AS y2
FROM render.solid_strips AS s
JOIN render.openings AS o ON o.x = s.x;

-- The other pieces, and a column beyond each side of the view.
CREATE VIEW render.covers WITH (shared) AS
SELECT x, y1, y2 FROM render.pieces WHERE depth > 0 AND y1 <= y2
UNION ALL SELECT -1, 0, render.last_row()
UNION ALL SELECT render.width(), 0, render.last_row();

-- The openings again, as horizontal runs. One starts where a cover has an opening to its right, and ends at the next
-- that has one to its left.
CREATE VIEW render.row_openings AS
SELECT place >> 12 AS y, place & 4095 AS x1, (coalesce(lead(place) OVER (ORDER BY place), 0) & 4095) - 1 AS x2
FROM (SELECT render.pair(y, o.x) AS place, TRUE AS opens
      FROM render.covers AS c
      JOIN render.openings AS o ON o.x = c.x + 1,
           generate_series(greatest(c.y1, o.y1), least(c.y2, o.y2)) AS lines (y)
      UNION ALL
      SELECT render.pair(y, c.x), FALSE
      FROM render.covers AS c
      JOIN render.openings AS o ON o.x = c.x - 1,
           generate_series(greatest(c.y1, o.y1), least(c.y2, o.y2)) AS lines (y)) AS borders
QUALIFY opens;

CREATE VIEW render.clipped_spans AS
SELECT s.* EXCLUDE (x1, x2), greatest(s.x1, o.x1) AS x1, least(s.x2, o.x2) AS x2
FROM render.spans AS s
JOIN render.row_openings AS o ON o.y = s.y;
