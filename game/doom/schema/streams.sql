-- Boom's demo insurance gives each kind of draw a stream of its own, so that one wrong draw does not spoil the others.
-- A draw's reason mostly tells its stream. Where it does not, whoever lists the draw says which.

CREATE TABLE reason_streams (reason draw PRIMARY KEY, stream stream NOT NULL);
INSERT INTO reason_streams VALUES
    ('first_tics', 'placing'), ('haste', 'missile'), ('first_look', 'first_look'), ('voice', 'seeing'),
    ('growl', 'seeing'), ('step_count', 'walking'), ('door_luck', 'walking'), ('axis_order', 'axis_order'),
    ('search_order', 'search_order'), ('missile_urge', 'missile_urge'), ('blurred_aim', 'facing'),
    ('impact_damage', 'impact'), ('pain', 'pain'), ('topple', 'topple'), ('pellet_damage', 'gunshot'),
    ('pellet_spread', 'misfire'), ('splat_height', 'puff'), ('spray_damage', 'bfg'), ('respawn', 'respawn'),
    ('summoned_type', 'spawn_fly'), ('crush_spray_x', 'crush'), ('crush_spray_y', 'crush'), ('light_phase', 'lights'),
    ('light_level', 'lights'), ('suit_leak', 'suit_leak'), ('start_spot', 'start_spot'), ('muzzle_flash', 'plasma');

CREATE TABLE action_streams (action action PRIMARY KEY, stream stream NOT NULL);
INSERT INTO action_streams
SELECT name::action, name::stream
FROM (VALUES ('pos_attack'), ('spos_attack'), ('cpos_attack'), ('spid_refire'), ('cpos_refire'), ('troop_attack'),
             ('sarg_attack'), ('head_attack'), ('bruis_attack'), ('skel_fist'), ('brain_scream'), ('brain_explode'))
    AS names (name);

CREATE FUNCTION is_insured() RETURNS BOOLEAN RETURN (SELECT demo_insurance FROM compatibility);

CREATE FUNCTION stream_of(deed action) RETURNS stream
RETURN CASE WHEN is_insured() THEN (SELECT stream FROM action_streams WHERE action = deed) END;

SET origin = 'state';

-- How many draws each stream gave before those in `draws`.
CREATE TABLE stream_draws (stream stream PRIMARY KEY, total BIGINT NOT NULL);

SET origin = 'built_in';

CREATE VIEW streamed_draws AS
SELECT d.id, coalesce(d.stream, r.stream, 'common') AS stream
FROM draws AS d
LEFT JOIN reason_streams AS r USING (reason);

CREATE SYSTEM count_streams IN tic_start WHEN (is_insured()) AS
INSERT INTO stream_draws AS s
SELECT stream, count(*) FROM streamed_draws GROUP BY stream
ON CONFLICT (stream) DO UPDATE SET total = s.total + excluded.total;

-- Such a die also goes up by 7 for each tic of the level.
CREATE FUNCTION insured_byte(draw_id INTEGER) RETURNS INTEGER
RETURN (SELECT (generated_byte(d.stream, coalesce(s.total, 0) + d.earlier) + 7 * greatest(l.game_tics - 1, 0)) & 255
        FROM (SELECT id, stream, row_number() OVER (PARTITION BY stream ORDER BY id) - 1 AS earlier
              FROM streamed_draws) AS d
        LEFT JOIN stream_draws AS s ON s.stream = d.stream,
        level AS l
        WHERE d.id = draw_id);
