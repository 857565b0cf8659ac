-- Pictures and words at the frame's own size, for what is laid over a view.

-- The pixels of a picture whose anchor is (x, y) texels from the pixel (at_x, at_y). A zoom is pixels for each texel, in
-- fixed point.
CREATE FUNCTION screen.magnified(
    picture TEXT, at_x INTEGER, at_y INTEGER, page_x INTEGER, page_y INTEGER, x_zoom INTEGER, y_zoom INTEGER
) RETURNS TABLE (x INTEGER, y INTEGER, colour INTEGER) LANGUAGE sql AS $$
    SELECT at_x + across, at_y + down, dot.colour
    FROM art.picture_pixels(picture, page_x, page_y) AS dot,
         generate_series(fixed_mul(dot.y, y_zoom), fixed_mul(dot.y + 1, y_zoom) - 1) AS lines (down),
         generate_series(fixed_mul(dot.x, x_zoom), fixed_mul(dot.x + 1, x_zoom) - 1) AS places (across)
$$;

-- The same at the size of Doom's page.
CREATE FUNCTION screen.placed(picture TEXT, at_x INTEGER, at_y INTEGER, page_x INTEGER, page_y INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, rgb INTEGER) LANGUAGE sql AS $$
    SELECT dot.x, dot.y, art.rgb(render.palette(), art.tone(art.unlit(), dot.colour))
    FROM screen.magnified(picture, at_x, at_y, page_x, page_y, render.x_zoom(), render.zoom()) AS dot
$$;

-- The pixels across a texel of small print, and across a line of the automap.
CREATE FUNCTION screen.grain() RETURNS INTEGER RETURN greatest(render.page_height() / 320, 1);

-- A line of small print whose top left corner is at that pixel. The font is red, and its red becomes a grey.
CREATE FUNCTION screen.small_print(words TEXT, at_x INTEGER, at_y INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, rgb INTEGER) LANGUAGE sql AS $$
    SELECT dot.x, dot.y, greatest(shown >> 16, (shown >> 8) & 255) * 0x010101
    FROM art.letters(words) AS letter,
         screen.magnified(letter.picture, at_x, at_y, letter.x, 0, fixed(screen.grain()), fixed(screen.grain())) AS dot,
         LATERAL (SELECT art.rgb(0, art.tone(art.unlit(), dot.colour)) AS shown) AS colours
$$;

CREATE FUNCTION screen.line_height() RETURNS INTEGER RETURN 9 * screen.grain();
