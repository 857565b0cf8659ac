-- The texel that a run shows at one of its pixels, as a tone.

-- Doom: R_DrawColumn.
CREATE FUNCTION render.v(v_origin INTEGER, v_step INTEGER, y INTEGER) RETURNS INTEGER
RETURN wrap_signed(minus(v_origin, render.middle_row()::BIGINT * v_step) + y::BIGINT * v_step) >> 16;

CREATE FUNCTION render.surface_tone(shade INTEGER, first_texel INTEGER, texel INTEGER) RETURNS INTEGER
RETURN art.tone(shade, get_byte(coalesce((SELECT texels FROM art.surfaces), ''), plus(first_texel, texel)));

-- Nearly all textures are composed, and repeat at a power of two, which needs no division.
CREATE FUNCTION render.is_plain(first_texel INTEGER, period INTEGER) RETURNS BOOLEAN
RETURN first_texel >= 0 AND period & (period - 1) = 0;

CREATE FUNCTION render.plain_tone(shade INTEGER, first_texel INTEGER, period INTEGER, v INTEGER) RETURNS INTEGER
RETURN render.surface_tone(shade, first_texel, v & (period - 1));

-- The columns that are in view of textures that are not composed.
CREATE VIEW render.loose_texels WITH (shared) AS
SELECT plus(s.first_texel, y) AS texel, arg_max(get_byte(w.bytes, stroke.origin + y), stroke.patch) AS colour
FROM wad.texels AS w,
     (SELECT DISTINCT texture, first_texel FROM render.solid_strips WHERE first_texel < 0) AS s
JOIN art.textures AS t ON t.id = s.texture,
     art.strokes(t.id, (s.first_texel - t.first_texel) / t.stride, t.stride) AS stroke,
     generate_series(stroke.top, stroke.bottom - 1) AS lines (y)
GROUP BY texel;

CREATE FUNCTION render.odd_tone(shade INTEGER, first_texel INTEGER, period INTEGER, v INTEGER) RETURNS INTEGER
RETURN CASE WHEN first_texel >= 0 THEN render.surface_tone(shade, greatest(first_texel, 0), art.wrapped(v, period))
            ELSE art.tone(shade, coalesce((SELECT colour FROM render.loose_texels
                                           WHERE texel = plus(first_texel, art.wrapped(v, period))), 0)) END;

CREATE FUNCTION render.span_tone(
    shade INTEGER, first_texel INTEGER, u INTEGER, u_step INTEGER, v INTEGER, v_step INTEGER, x INTEGER
) RETURNS INTEGER
RETURN render.surface_tone(shade, first_texel,
                           render.flat_texel(plus(u, x::BIGINT * u_step), plus(v, x::BIGINT * v_step)));

-- The sixteen colours from 0x70 are the green of a player's uniform.
CREATE FUNCTION render.dyed(colour INTEGER, uniform INTEGER) RETURNS INTEGER
RETURN (colour - CASE WHEN colour >> 4 = 7 THEN uniform ELSE 0 END) & 255;

CREATE FUNCTION render.mask_texel(first_texel INTEGER, last_v INTEGER, v INTEGER) RETURNS INTEGER
RETURN get_byte(coalesce((SELECT bytes FROM wad.texels), ''), plus(first_texel, clamp(v, 0, last_v)));

CREATE FUNCTION render.mask_colour(first_texel INTEGER, last_v INTEGER, uniform INTEGER, v INTEGER) RETURNS INTEGER
RETURN render.dyed(render.mask_texel(first_texel, last_v, v), uniform);
