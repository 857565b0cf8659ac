-- From Boom on, the dice of Doom's order come from a linear congruential generator. A die is bits 20 to 27 of its
-- seed, so 28 bits of the seed are enough, and the dice repeat after 2^28 draws. Doom: Boom's P_Random.

CREATE FUNCTION seed_bits(v BIGINT) RETURNS BIGINT RETURN v & 0xFFFFFFF;

-- Boom's streams of dice, in its order. It uses only the last, unless a demo asks for insurance: see streams.sql.
CREATE TYPE stream AS ENUM (
    'charge', 'impact', 'crush', 'generalized_lift', 'death', 'topple', 'pain', 'lights', 'explosion', 'respawn',
    'first_look', 'placing', 'puff', 'blood', 'missile', 'shadow', 'lift', 'punch', 'punch_angle', 'saw', 'plasma',
    'gunshot', 'misfire', 'super_shotgun', 'bfg', 'suit_leak', 'start_spot', 'missile_urge', 'walking', 'axis_order',
    'search_order', 'seeing', 'facing', 'pos_attack', 'spos_attack', 'cpos_attack', 'spid_refire', 'troop_attack',
    'sarg_attack', 'head_attack', 'bruis_attack', 'tracer', 'skel_fist', 'scream', 'brain_scream', 'cpos_refire',
    'brain_explode', 'spawn_fly', 'screen', 'common');

SET origin = 'derived';

-- Any number of steps takes a seed to `factor` * seed + `total` * addend. A row is a digit of that number in base 128.
CREATE TABLE leaps (id INTEGER PRIMARY KEY, factor BIGINT NOT NULL, total BIGINT NOT NULL);

CREATE TABLE stream_seeds (stream INTEGER PRIMARY KEY, seed BIGINT NOT NULL);

SET origin = 'built_in';

CREATE PROCEDURE seed_generator() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE leaps, stream_seeds;

    -- Each round takes one bit of the steps, and doubles the stride.
    INSERT INTO leaps
    WITH RECURSIVE rounds (id, steps, factor, total, stride_factor, stride_total) AS (
        SELECT id, (id & 127) << (7 * (id >> 7)), 1::BIGINT, 0::BIGINT, 1664525::BIGINT, 1::BIGINT
        FROM generate_series(0, 4 * 128 - 1) AS digits (id)
        UNION ALL
        SELECT id, steps >> 1,
               CASE WHEN steps & 1 = 1 THEN seed_bits(factor * stride_factor) ELSE factor END,
               CASE WHEN steps & 1 = 1 THEN seed_bits(total * stride_factor + stride_total) ELSE total END,
               seed_bits(stride_factor * stride_factor), seed_bits(stride_total * stride_factor + stride_total)
        FROM rounds
        WHERE steps > 0
    )
    SELECT id, factor, total FROM rounds WHERE steps = 0 ORDER BY id;

    -- Doom: M_ClearRandom.
    INSERT INTO stream_seeds
    WITH RECURSIVE seeds (stream, seed) AS (
        SELECT 0, seed_bits((seed_bits(max(random_seed)) * 2 + 1) * 69069) FROM ruleset
        UNION ALL
        SELECT stream + 1, seed_bits(seed * 69069) FROM seeds WHERE stream < 'common'::stream::INTEGER
    )
    SELECT stream, coalesce(seed, 0) FROM seeds;
END $$;

CREATE SYSTEM seed_generator IN level_loading WHEN (in_doom_order() AND complevel() >= 9) AS CALL seed_generator();

CREATE FUNCTION leapt(seed BIGINT, addend INTEGER, steps BIGINT, place INTEGER) RETURNS BIGINT
RETURN (SELECT seed_bits(factor * seed + total * addend)
        FROM leaps WHERE id = place * 128 + ((steps >> (7 * place)) & 127)::INTEGER);

-- The die that a stream gives after `steps` others.
CREATE FUNCTION generated_byte(source stream, steps BIGINT) RETURNS INTEGER
RETURN (SELECT leapt(leapt(leapt(leapt(seed, addend, steps, 0), addend, steps, 1), addend, steps, 2), addend, steps, 3)
               >> 20
        FROM (SELECT seed, 221297 + 2 * stream AS addend FROM stream_seeds WHERE stream = source::INTEGER) AS s);
