-- Turns the rows of `spawns` into things. What an arrival does next is in movement/arrivals.sql.

-- When a state that a thing enters now will end. This tic counts, unless the thing has had it already.
CREATE FUNCTION last_tic_of(thing INTEGER, length INTEGER, haste INTEGER) RETURNS INTEGER
RETURN CASE WHEN length < 0 THEN never()
            ELSE plus(level_time() - (thing > (SELECT last_aged FROM level))::INTEGER,
                      greatest(minus(length, haste), 1)) END;

-- So that things which start together do not end together.
CREATE FUNCTION random_haste(thing INTEGER, nth INTEGER) RETURNS INTEGER RETURN roll(thing, 'haste', nth) & 3;

-- Version 0.1.0 accepted such a spawn, and saved it.
CREATE SYSTEM forget_unknown_spawns IN save_loaded AS DELETE FROM spawns WHERE type NOT IN (SELECT id FROM thing_defs);

-- The entities that users have made, among the numbers that these spawns would take.
CREATE VIEW taken_numbers AS
SELECT e.entity
FROM level AS l,
generate_series(l.last_entity + 1, l.last_entity + (SELECT count(*)::INTEGER FROM spawns)) AS n (entity)
JOIN entities AS e ON e.entity = n.entity;

CREATE PROCEDURE skip_taken_numbers() LANGUAGE plpgsql AS $$
BEGIN
    WHILE EXISTS (SELECT FROM taken_numbers) LOOP
        UPDATE level SET last_entity = (SELECT max(entity) FROM taken_numbers);
    END LOOP;
END $$;

CREATE SYSTEM find_free_numbers IN spawning WHEN (EXISTS (SELECT FROM taken_numbers)) AS CALL skip_taken_numbers();

-- A map may put a thing outside its walls, where only the whole tree gives Doom's answer.
CREATE SYSTEM number_spawns IN spawning AS
UPDATE spawns AS s
SET entity = (SELECT last_entity FROM level) + n.nth, sector = sector_in_branch(root_branch(), s.x, s.y)
FROM (SELECT id, row_number() OVER (ORDER BY cause, id) AS nth FROM spawns) AS n
WHERE n.id = s.id;

CREATE SYSTEM draw_for_spawns IN spawning WHEN (in_doom_order()) AS
INSERT INTO draws
SELECT s.entity, CASE WHEN place = 1 THEN 'first_look'::draw ELSE 'first_tics' END
FROM spawns AS s
JOIN thing_defs AS d ON d.id = s.type,
generate_series(1, 1 + (s.arrival = 'placed' AND state_tics(d.spawn_state) > 0)::INTEGER) AS places (place)
WHERE NOT s.is_drawn
ORDER BY s.entity, place;

CREATE SYSTEM create_entities IN spawning AS
INSERT INTO entities (entity) SELECT entity FROM spawns;

-- Doom: P_SpawnMobj, with the other `give_` systems.
CREATE SYSTEM give_positions IN spawning AS
INSERT INTO position (entity, x, y, z, angle, floor_z, ceiling_z, sector, cell, previous_x, previous_y, previous_z,
                      known_x, known_y, link)
SELECT s.entity, s.x, s.y,
       coalesce(s.z, CASE WHEN d.hangs THEN minus(c.ceiling_height, d.height) ELSE c.floor_height END) AS first_z,
       s.angle, c.floor_height, c.ceiling_height, s.sector,
       CASE WHEN d.is_intangible THEN no_cell() ELSE cell_at(s.x, s.y) END,
       s.x, s.y, first_z, s.x, s.y,
       CASE WHEN in_doom_order() THEN next_link(cell_at(s.x, s.y)) + s.entity - (SELECT last_entity FROM level)
            ELSE 0 END
FROM spawns AS s
JOIN thing_defs AS d ON d.id = s.type
JOIN sectors AS c ON c.id = s.sector;

CREATE SYSTEM give_momenta IN spawning AS
INSERT INTO momentum (entity, x, y, z) SELECT entity, momentum_x, momentum_y, momentum_z FROM spawns;

CREATE SYSTEM give_bodies IN spawning AS
INSERT INTO body (entity, type, radius, height, is_solid, is_shootable, is_pickup, is_missile, is_weightless,
                  drops_off, floats, is_ghost, is_shadow, is_dropped, is_player, is_corpse, is_charging,
                  is_friend, is_touchy, bounces, rips, has_low_gravity)
SELECT s.entity, s.type, least(d.radius, largest_radius()), d.height, d.is_solid, d.is_shootable, d.is_pickup,
       d.is_missile, d.is_weightless, d.drops_off, d.floats, d.is_ghost, d.is_shadow,
       s.is_dropped OR has_bit(d.other_flags, 'dropped'), s.player IS NOT NULL,
       has_bit(d.other_flags, 'corpse'), has_bit(d.other_flags, 'skullfly'),
       in_mbf() AND (s.type = player_type() OR coalesce(s.is_friend, d.is_friend)),
       in_mbf() AND d.is_touchy, in_mbf() AND d.bounces, in_mbf() AND d.rips, in_mbf() AND d.has_low_gravity
FROM spawns AS s
JOIN thing_defs AS d ON d.id = s.type;

CREATE SYSTEM give_animations IN spawning AS
INSERT INTO animation (entity, state, last_tic)
SELECT entity, state,
       last_tic_of(entity, CASE WHEN arrival = 'placed' AND tics > 0 THEN 1 + roll(entity, 'first_tics') % tics
                                ELSE tics END, haste)
FROM (SELECT s.entity, s.arrival, s.haste,
             coalesce(s.state, d.spawn_state) AS state,
             state_tics(coalesce(s.state, d.spawn_state)) AS tics
      FROM spawns AS s
      JOIN thing_defs AS d ON d.id = s.type) AS first_states;

CREATE SYSTEM give_health IN spawning AS
INSERT INTO health (entity, points)
SELECT s.entity, d.health FROM spawns AS s JOIN thing_defs AS d ON d.id = s.type;

-- A quirk kept on purpose: one monster in four overlooks the players the first time. Doom: `lastlook` in
-- P_LookForPlayers.
CREATE SYSTEM give_minds IN spawning AS
INSERT INTO mind (entity, reaction_time, is_ambusher, was_just_hit, just_attacked, is_distracted, last_look)
SELECT s.entity, coalesce(s.reaction_time, CASE WHEN is_nightmare() THEN 0 ELSE d.reaction_time END),
       s.is_ambusher OR has_bit(d.other_flags, 'ambush'), has_bit(d.other_flags, 'justhit'),
       has_bit(d.other_flags, 'justattacked'), roll(s.entity, 'first_look') % 4 = 1,
       CASE WHEN in_doom_order() THEN roll(s.entity, 'first_look') % 4 ELSE 0 END
FROM spawns AS s
JOIN thing_defs AS d ON d.id = s.type
WHERE d.is_shootable OR d.see_state <> 0;

CREATE SYSTEM give_shooters IN spawning AS
INSERT INTO projectile (entity, shooter, quarry, fuse)
SELECT entity, shooter, quarry, fuse FROM spawns WHERE shooter IS NOT NULL;

CREATE SYSTEM give_placements IN spawning AS
INSERT INTO placement (entity, map_thing) SELECT entity, map_thing FROM spawns WHERE map_thing IS NOT NULL;

CREATE SYSTEM announce_spawns IN spawning AS
INSERT INTO sounds (sound, entity) SELECT sound, entity FROM spawns WHERE sound <> 'none';

CREATE SYSTEM count_spawns IN spawning AS
UPDATE level
SET last_entity = n.newest, widest_radius = least(greatest(widest_radius, n.widest), largest_radius())
FROM (SELECT max(s.entity) AS newest, max(d.radius) FILTER (WHERE NOT d.is_intangible) AS widest
      FROM spawns AS s
      JOIN thing_defs AS d ON d.id = s.type) AS n;

CREATE SYSTEM embody_players IN spawning WHEN (EXISTS (SELECT FROM spawns WHERE player IS NOT NULL)) AS
RUN SCHEDULE embodying;

CREATE SYSTEM give_avatars IN embodying AS
INSERT INTO avatar (entity, player) SELECT entity, player FROM spawns WHERE player IS NOT NULL;

CREATE SYSTEM note_entrances IN embodying AS
INSERT INTO entrances (player, is_reborn)
SELECT player, life = 'reborn' FROM players WHERE player IN (SELECT player FROM spawns WHERE player IS NOT NULL);

-- Of several new bodies, the player steers the last. Doom: P_SpawnPlayer.
CREATE SYSTEM take_bodies IN embodying AS
UPDATE players AS pl
SET entity = p.entity, known_entity = p.entity, known_health = NULL, known_points = NULL,
    life = 'alive', attacker = NULL, damage_flash = 0, holds_use = pl.holds_use OR NOT in_doom_order(),
    view_height = eye_height(), view_rise = 0, bob = 0,
    view_z = plus(p.z, eye_height()), previous_view_z = plus(p.z, eye_height()), previous_angle = p.angle
FROM (SELECT player, max(entity) AS entity FROM spawns WHERE player IS NOT NULL GROUP BY player) AS newest
JOIN position AS p ON p.entity = newest.entity
WHERE pl.player = newest.player;

CREATE SYSTEM forget_spawns IN spawning AS TRUNCATE spawns RESTART IDENTITY;

CREATE PROCEDURE admit_players() LANGUAGE plpgsql AS $$
BEGIN
    RUN SCHEDULE player_entry;

    UPDATE health AS h
    SET points = pl.health
    FROM entrances AS e
    JOIN players AS pl ON pl.player = e.player
    JOIN avatar AS a ON a.player = e.player
    WHERE h.entity = a.entity AND h.points > 0;
    CALL note_health();

    TRUNCATE entrances;
END $$;
