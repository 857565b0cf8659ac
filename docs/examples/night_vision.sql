-- A render effect: everything is green, and twice as bright.

CREATE OR REPLACE FUNCTION brightness(rgb INTEGER) RETURNS INTEGER
RETURN ((rgb >> 16) * 77 + ((rgb >> 8) & 255) * 150 + (rgb & 255) * 29) >> 8;

CREATE OR REPLACE FUNCTION art.rgb(palette INTEGER, tone INTEGER) RETURNS INTEGER
RETURN (SELECT least(2 * brightness(rgb), 255) << 8 FROM art.tones WHERE id = palette * art.tone_count() + tone);
