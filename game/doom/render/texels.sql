-- The texel that a run shows at one of its pixels, as a tone.

-- Doom: R_DrawColumn.
CREATE FUNCTION render.v(v_origin INTEGER, v_step INTEGER, y INTEGER) RETURNS INTEGER
RETURN wrap_signed(minus(v_origin, render.middle_row()::BIGINT * v_step) + y::BIGINT * v_step) >> 16;

CREATE FUNCTION render.surface_tone(shade INTEGER, first_texel INTEGER, texel INTEGER) RETURNS INTEGER
RETURN art.tone(shade, get_byte(coalesce((SELECT texels FROM art.surfaces), ''), plus(first_texel, texel)));

-- Nearly all textures repeat at a power of two, which needs no division.
CREATE FUNCTION render.is_plain(period INTEGER) RETURNS BOOLEAN RETURN period & (period - 1) = 0;

CREATE FUNCTION render.plain_tone(shade INTEGER, first_texel INTEGER, period INTEGER, v INTEGER) RETURNS INTEGER
RETURN render.surface_tone(shade, first_texel, v & (period - 1));

CREATE FUNCTION render.odd_tone(shade INTEGER, first_texel INTEGER, period INTEGER, v INTEGER) RETURNS INTEGER
RETURN render.surface_tone(shade, first_texel, art.wrapped(v, period));

CREATE FUNCTION render.span_tone(
    shade INTEGER, first_texel INTEGER, u INTEGER, u_step INTEGER, v INTEGER, v_step INTEGER, x INTEGER
) RETURNS INTEGER
RETURN render.surface_tone(shade, first_texel,
                           render.flat_texel(plus(u, x::BIGINT * u_step), plus(v, x::BIGINT * v_step)));

-- The sixteen colours from 0x70 are the green of a player's uniform.
CREATE FUNCTION render.dyed(colour INTEGER, uniform INTEGER) RETURNS INTEGER
RETURN (colour - CASE WHEN colour >> 4 = 7 THEN uniform ELSE 0 END) & 255;

CREATE FUNCTION render.mask_colour(first_texel INTEGER, last_v INTEGER, uniform INTEGER, v INTEGER) RETURNS INTEGER
RETURN render.dyed(get_byte(coalesce((SELECT bytes FROM wad.texels), ''), plus(first_texel, clamp(v, 0, last_v))), uniform);
