-- What the console tells a newcomer: `\d` lists what is described here first, and `\examples` gives the tour.

INSERT INTO host.examples (title, query) VALUES
    ('Where you are', 'SELECT x >> 16 AS x, y >> 16 AS y, health, armor, bullets FROM player_state;'),
    ('The monsters that are left',
     E'SELECT d.name, count(*) FROM thing_state AS t JOIN thing_defs AS d ON d.id = t.type\n'
     || 'WHERE d.counts_as_kill AND t.health > 0 GROUP BY d.name ORDER BY 2 DESC;'),
    ('Give the pistol 500 pellets', 'UPDATE weapon_defs SET pellet_count = 500 WHERE name = ''pistol'';'),
    ('Turn up the lights', 'UPDATE sectors SET light_level = 255;'),
    ('Hurt every monster',
     E'INSERT INTO hits (victim, amount)\n'
     || 'SELECT t.entity, 25 FROM thing_state AS t JOIN thing_defs AS d ON d.id = t.type WHERE d.counts_as_kill;'),
    ('Make the floor slippery', 'ALTER SYSTEM apply_friction DISABLE;'),
    ('The picture is a query: its commonest colours',
     'SELECT to_hex(rgb) AS colour, count(*) FROM frame GROUP BY rgb ORDER BY 2 DESC LIMIT 5;'),
    ('Run one tic, and see where its time goes', 'EXPLAIN ANALYZE CALL tic();');

COMMENT ON VIEW player_state IS 'Each player''s place, health and ammunition';
COMMENT ON COLUMN player_state.player IS 'From 0';
COMMENT ON COLUMN player_state.x IS 'Fixed point: x >> 16 is in map units. Change it in position';
COMMENT ON COLUMN player_state.angle IS '2^32 to a turn, anticlockwise from east';
COMMENT ON COLUMN player_state.momx IS 'Speed in each tic. Change it in momentum';
COMMENT ON COLUMN player_state.viewz IS 'The height of the eyes';
COMMENT ON COLUMN player_state.health IS 'Change it in players';
COMMENT ON COLUMN player_state.weapon IS 'An id of weapon_defs';
COMMENT ON COLUMN player_state.bullets IS 'Change it in ammunition';

COMMENT ON VIEW thing_state IS 'Every thing in the level: players, monsters, missiles, items';
COMMENT ON COLUMN thing_state.entity IS 'Its key in every component';
COMMENT ON COLUMN thing_state.type IS 'An id of thing_defs';
COMMENT ON COLUMN thing_state.x IS 'Fixed point: x >> 16 is in map units. Change it in position';
COMMENT ON COLUMN thing_state.health IS 'Change it in health, or insert into hits';
COMMENT ON COLUMN thing_state.state IS 'An id of state_defs';

COMMENT ON VIEW frame IS 'The picture, a row for each pixel';
COMMENT ON COLUMN frame.rgb IS '0xRRGGBB';
COMMENT ON VIEW things IS 'The position and body of each thing';

COMMENT ON TABLE entities IS 'One row for each thing. Deleting it removes the thing';
COMMENT ON TABLE position IS 'Where each thing is and faces';
COMMENT ON COLUMN position.x IS 'Fixed point: fixed(64) is 64 map units';
COMMENT ON COLUMN position.angle IS '2^32 to a turn: deg(90) is north';
COMMENT ON COLUMN position.floor_z IS 'The highest floor that it overlaps';
COMMENT ON COLUMN position.cell IS 'Its square of the blockmap';
COMMENT ON TABLE momentum IS 'Each thing''s speed, in fixed point for each tic';
COMMENT ON TABLE body IS 'Each thing''s type, size and flags';
COMMENT ON TABLE health IS 'Each thing''s hit points';
COMMENT ON TABLE animation IS 'Each thing''s state, and the tic in which it ends';
COMMENT ON TABLE mind IS 'What each monster is after';
COMMENT ON COLUMN mind.target IS 'The entity that it chases';
COMMENT ON COLUMN mind.heading IS 'Eighths of a turn from east';

COMMENT ON TABLE players IS 'Each player''s health, armor, weapon and tallies';
COMMENT ON COLUMN players.entity IS 'The body that the player steers';
COMMENT ON COLUMN players.is_god IS 'Takes no damage';
COMMENT ON TABLE ammunition IS 'How much of each kind a player has, and can carry';
COMMENT ON TABLE arsenals IS 'The weapons that each player owns';
COMMENT ON TABLE keys IS 'The keys that each player holds';
COMMENT ON TABLE powers IS 'Each player''s power-ups, and their tics left';

COMMENT ON TABLE game IS 'One row: the skill, the map and the options';
COMMENT ON TABLE level IS 'One row: the level''s clock and totals';
COMMENT ON TABLE ruleset IS 'One row: whose rules are in force, and in which order things move';
COMMENT ON TABLE sectors IS 'The rooms as they are now: heights, light and specials';
COMMENT ON COLUMN sectors.floor_height IS 'Fixed point. Things ride along if you change it';
COMMENT ON COLUMN sectors.light_level IS '0 to 255';
COMMENT ON COLUMN sectors.special IS 'Doom''s number; 9 is a secret';
COMMENT ON COLUMN sectors.tag IS 'By which lines find it';
COMMENT ON TABLE lines IS 'The map''s walls and edges';
COMMENT ON TABLE movers IS 'The doors, lifts and floors that are moving';

COMMENT ON TABLE thing_defs IS 'Rules: each kind of monster, missile and item';
COMMENT ON COLUMN thing_defs.health IS 'At its spawning';
COMMENT ON COLUMN thing_defs.pain_chance IS 'Out of 256';
COMMENT ON COLUMN thing_defs.editor_number IS 'By which maps place it';
COMMENT ON TABLE state_defs IS 'Rules: each step of an animation, with its picture, tics and action';
COMMENT ON TABLE weapon_defs IS 'Rules: each weapon. An update changes the next shot';
COMMENT ON COLUMN weapon_defs.pellet_count IS 'Bullets in one shot';
COMMENT ON COLUMN weapon_defs.slot IS 'The key that chooses it';
COMMENT ON TABLE pickups IS 'Rules: what each item gives';

COMMENT ON TABLE spawns IS 'Insert a row to make a thing in the next tic';
COMMENT ON COLUMN spawns.type IS 'An id of thing_defs';
COMMENT ON COLUMN spawns.z IS 'NULL is on the floor';
COMMENT ON TABLE hits IS 'Insert a row to hurt a thing in the next tic';
COMMENT ON COLUMN hits.victim IS 'An entity';
COMMENT ON COLUMN hits.attacker IS 'Whom the victim blames';
COMMENT ON TABLE sounds IS 'What the last tic made heard';
COMMENT ON VIEW unknown_features IS 'What this map uses that is ignored';
