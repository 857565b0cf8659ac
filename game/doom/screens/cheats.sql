-- Doom's cheats, which player 0 types. They do not work in company or on the hardest skill.

-- A code may be followed by digits. `name` is DeHackEd's.
CREATE TABLE screen.cheat_defs (
    name TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    effect TEXT,
    message TEXT,
    digits INTEGER NOT NULL DEFAULT 0 CHECK (digits BETWEEN 0 AND 2),
    power power,
    armor INTEGER CHECK (armor >= 0),
    armor_class INTEGER CHECK (armor_class BETWEEN 0 AND 2)
);
INSERT INTO screen.cheat_defs (name, code, effect, message, digits) VALUES
    ('god mode',        'iddqd',      'god',           NULL,             0),
    ('ammo',            'idfa',       'arms',          'STSTR_FAADDED',  0),
    ('ammo & keys',     'idkfa',      'arms and keys', 'STSTR_KFAADDED', 0),
    ('no clipping 1',   'idspispopd', 'ghost',         NULL,             0),
    ('no clipping 2',   'idclip',     'ghost',         NULL,             0),
    ('chainsaw',        'idchoppers', 'chainsaw',      'STSTR_CHOPPERS', 0),
    ('behold menu',     'idbehold',   NULL,            'STSTR_BEHOLD',   0),
    ('level warp',      'idclev',     'warp',          NULL,             2),
    ('change music',    'idmus',      'music',         NULL,             2),
    ('player position', 'idmypos',    'place',         NULL,             0),
    ('map cheat',       'iddt',       'reveal',        NULL,             0);
INSERT INTO screen.cheat_defs (name, code, effect, message, power)
SELECT name, 'idbehold' || letter, 'power', 'STSTR_BEHOLDX', power::power
FROM (VALUES
    ('invincibility', 'v', 'invulnerability'), ('berserk', 's', 'strength'), ('invisibility', 'i', 'invisibility'),
    ('radiation suit', 'r', 'radiation_suit'), ('auto-map', 'a', 'map'), ('lite-amp goggles', 'l', 'light_amplifier')
) AS powers (name, letter, power);

UPDATE screen.cheat_defs SET armor = 200, armor_class = 2 WHERE effect IN ('arms', 'arms and keys');

-- Patches may end a code with the byte 255.
CREATE VIEW screen.patched_cheats AS
SELECT id, key AS name, lower(btrim(value, ' ' || chr(255))) AS code
FROM wad.patch_entries
WHERE section = 'cheat' AND key IN (SELECT name FROM screen.cheat_defs) AND length(code) BETWEEN 1 AND 14;

CREATE SYSTEM patch_cheats IN files_loaded AS
UPDATE screen.cheat_defs AS c
SET code = p.code
FROM (SELECT name, arg_max(code, id) AS code FROM screen.patched_cheats GROUP BY name) AS p
WHERE p.name = c.name;

CREATE SYSTEM note_patched_cheats IN files_loaded AS
INSERT INTO patch.applied SELECT id FROM screen.patched_cheats;

CREATE SYSTEM patch_cheat_armor IN files_loaded WHEN (patch.touches('misc')) AS
UPDATE screen.cheat_defs AS c
SET armor = patch.misc(known_as || ' armor', armor), armor_class = patch.misc(known_as || ' armor class', armor_class)
FROM (VALUES ('arms', 'idfa'), ('arms and keys', 'idkfa')) AS cheats (effect, known_as)
WHERE c.effect = cheats.effect;

CREATE PROCEDURE screen.cheat_god() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE players
    SET is_god = NOT is_god,
        health = CASE WHEN is_god OR life <> 'alive' THEN health ELSE (SELECT god_health FROM player_defs) END
    WHERE player = 0;
    UPDATE health AS h SET points = pl.health FROM players AS pl
    WHERE pl.player = 0 AND pl.life = 'alive' AND h.entity = pl.entity;
    CALL note_health();
    CALL screen.say((SELECT CASE WHEN is_god THEN 'STSTR_DQDON' ELSE 'STSTR_DQDOFF' END FROM players WHERE player = 0));
END $$;

CREATE PROCEDURE screen.cheat_arms(which TEXT) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE players AS pl SET armor = c.armor, armor_class = c.armor_class FROM screen.cheat_defs AS c
    WHERE pl.player = 0 AND c.effect = which AND c.armor IS NOT NULL;
    UPDATE ammunition SET amount = capacity WHERE player = 0;
    INSERT INTO arsenals SELECT 0, id FROM weapon_defs WHERE edition <= game_edition() ON CONFLICT DO NOTHING;
    INSERT INTO keys SELECT 0, colour, is_skull FROM all_keys WHERE which = 'arms and keys' ON CONFLICT DO NOTHING;
END $$;

CREATE PROCEDURE screen.cheat_ghost() LANGUAGE plpgsql AS $$
DECLARE
    self INTEGER := (SELECT entity FROM players WHERE player = 0);
BEGIN
    UPDATE body SET is_ghost = NOT is_ghost WHERE entity = self;
    CALL screen.say((SELECT CASE WHEN is_ghost THEN 'STSTR_NCON' ELSE 'STSTR_NCOFF' END FROM body WHERE entity = self));
END $$;

CREATE PROCEDURE screen.cheat_power(wanted power) LANGUAGE plpgsql AS $$
BEGIN
    IF NOT has_power(0, wanted) THEN
        INSERT INTO gifts (player, sprite, is_news) SELECT 0, min(sprite), FALSE FROM pickup_defs WHERE power = wanted;
        CALL hand_over_gifts();
    ELSIF (SELECT tics IS NULL FROM power_defs WHERE power = wanted) THEN
        DELETE FROM powers WHERE player = 0 AND power = wanted;
    ELSE
        UPDATE powers SET tics = 1 WHERE player = 0 AND power = wanted;
    END IF;
END $$;

-- Two digits name a map: its number in Doom II, or else its episode and its number. The result is as for `warp`.
CREATE FUNCTION screen.map_code(digits TEXT) RETURNS INTEGER
RETURN CASE WHEN btrim(digits, '0123456789') <> '' THEN NULL
            WHEN is_commercial() THEN 100 + digits::INTEGER
            ELSE digits::INTEGER / 10 * 100 + digits::INTEGER % 10 END;

CREATE FUNCTION screen.coded_map(digits TEXT) RETURNS TEXT
RETURN map_name(screen.map_code(digits) / 100, screen.map_code(digits) % 100);

CREATE PROCEDURE screen.cheat(effect TEXT, wanted power, digits TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF effect = 'god' THEN
        CALL screen.cheat_god();
    ELSIF effect IN ('arms', 'arms and keys') THEN
        CALL screen.cheat_arms(effect);
    ELSIF effect = 'ghost' THEN
        CALL screen.cheat_ghost();
    ELSIF effect = 'chainsaw' THEN
        INSERT INTO arsenals SELECT 0, id FROM weapon_defs WHERE name = 'chainsaw' ON CONFLICT DO NOTHING;
    ELSIF effect = 'power' THEN
        CALL screen.cheat_power(wanted);
    ELSIF effect = 'warp' AND has_map(screen.coded_map(digits)) THEN
        CALL screen.leave_for('warp', screen.map_code(digits));
    ELSIF effect = 'music' THEN
        UPDATE screen.state SET chosen_music = coalesce(screen.music_of(screen.coded_map(digits)), chosen_music);
        CALL screen.say(CASE WHEN screen.music_of(screen.coded_map(digits)) IS NULL THEN 'STSTR_NOMUS'
                             ELSE 'STSTR_MUS' END);
    ELSIF effect = 'place' THEN
        CALL screen.say((SELECT concat('x ', x >> 16, ', y ', y >> 16, ', angle ', (angle * 360) >> 32)
                         FROM player_state WHERE player = 0));
    ELSIF effect = 'reveal' AND screen.shows_automap() THEN
        UPDATE screen.automap SET revealed = (revealed + 1) % 3;
    END IF;
END $$;

CREATE PROCEDURE screen.watch_for_cheats(pressed TEXT) LANGUAGE plpgsql AS $$
DECLARE
    its_effect TEXT;
    its_power power;
    its_digits TEXT;
    its_message TEXT;
BEGIN
    UPDATE screen.state SET typed = right(typed || pressed, 16);
    SELECT c.effect, c.power, right(s.typed, c.digits), c.message INTO its_effect, its_power, its_digits, its_message
    FROM screen.state AS s, game AS g, screen.cheat_defs AS c
    WHERE NOT s.has_company AND NOT g.is_multiplayer AND (NOT is_nightmare() OR c.effect IN ('warp', 'reveal'))
      AND left(right(s.typed, length(c.code) + c.digits), length(c.code)) = c.code
      AND length(s.typed) >= length(c.code) + c.digits;
    IF FOUND THEN
        CALL screen.cheat(its_effect, its_power, its_digits);
    END IF;
    IF its_message IS NOT NULL THEN
        CALL screen.say(its_message);
    END IF;
END $$;
