-- Flat pictures and lettering, on Doom's page of 320 by 200.

-- The opaque pixels of a picture, such as 'STBAR', whose anchor is put at (at_x, at_y). They are not clipped.
CREATE FUNCTION art.picture_pixels(picture_name TEXT, at_x INTEGER, at_y INTEGER)
RETURNS TABLE (x INTEGER, y INTEGER, colour INTEGER) LANGUAGE sql AS $$
    SELECT at_x - p.left_offset + across, at_y - p.top_offset + post.top + down,
           get_byte(t.bytes, post.first_texel + down)
    FROM wad.texels AS t
    JOIN wad.pictures AS p ON p.is_sprite = FALSE AND p.name = picture_name
    CROSS JOIN generate_series(0, p.width - 1) AS places (across)
    JOIN wad.columns AS c ON c.id = p.first_column + across
    CROSS JOIN generate_series(c.first_post, c.last_post) AS posts (post_id)
    JOIN wad.posts AS post ON post.id = post_id
    CROSS JOIN generate_series(0, post.length - 1) AS texels (down)
$$;

CREATE FUNCTION art.picture_width(picture_name TEXT) RETURNS INTEGER
RETURN (SELECT width FROM wad.pictures WHERE is_sprite = FALSE AND name = picture_name);

-- The font has the capitals and signs from '!' to '_'.
CREATE FUNCTION art.letter_picture(letter TEXT) RETURNS TEXT
RETURN CASE WHEN ascii(upper(letter)) BETWEEN ascii('!') AND ascii('_')
            THEN 'STCFN0' || ascii(upper(letter))::TEXT END;

-- The pictures that spell a line of text, and where each starts. What the font lacks is a space.
CREATE FUNCTION art.letters(words TEXT) RETURNS TABLE (picture TEXT, x INTEGER, width INTEGER) LANGUAGE sql AS $$
    SELECT picture, (sum(width) OVER (ORDER BY place) - width)::INTEGER, width
    FROM (SELECT place, art.letter_picture(substr(words, place, 1)) AS picture,
                 coalesce(art.picture_width(picture), 4) AS width
          FROM generate_series(1, least(length(words), 320)) AS places (place)) AS spelt
$$;

-- The pictures of a number that ends just before x = 0, from a font such as 'STTNUM'.
CREATE FUNCTION art.digits(amount INTEGER, font TEXT, most_digits INTEGER)
RETURNS TABLE (picture TEXT, x INTEGER) LANGUAGE sql AS $$
    SELECT CASE WHEN is_sign THEN 'STTMINUS' ELSE font || substr(written, length(written) - place, 1) END,
           -place * art.picture_width(font || '0') - CASE WHEN is_sign THEN 8 ELSE art.picture_width(font || '0') END
    FROM (SELECT amount::TEXT AS written) AS number,
         generate_series(0, least(length(written), most_digits) - 1) AS places (place),
         LATERAL (SELECT substr(written, length(written) - place, 1) = '-' AS is_sign) AS signs
$$;
