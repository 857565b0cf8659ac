-- Doom's cheats, which player 0 types. They do not work in company or on the hardest skill.

-- A code may be followed by a few more letters, which say what it is about.
CREATE TABLE screen.cheat_defs (
    code TEXT PRIMARY KEY,
    effect TEXT NOT NULL,
    more_letters INTEGER NOT NULL,
    message TEXT
);
INSERT INTO screen.cheat_defs VALUES
    ('iddqd', 'god', 0, NULL),
    ('idfa', 'arms', 0, 'STSTR_FAADDED'),
    ('idkfa', 'arms and keys', 0, 'STSTR_KFAADDED'),
    ('idclip', 'ghost', 0, NULL),
    ('idspispopd', 'ghost', 0, NULL),
    ('idchoppers', 'chainsaw', 0, 'STSTR_CHOPPERS'),
    ('idbehold', 'power', 1, NULL),
    ('idbehol', 'power hint', 1, NULL),
    ('idclev', 'warp', 2, NULL),
    ('idmus', 'music', 2, NULL),
    ('idmypos', 'place', 0, NULL),
    ('iddt', 'reveal', 0, NULL);

CREATE TABLE screen.power_letters (letter TEXT PRIMARY KEY, power power NOT NULL);
INSERT INTO screen.power_letters VALUES
    ('v', 'invulnerability'), ('s', 'strength'), ('i', 'invisibility'), ('r', 'radiation_suit'), ('a', 'map'),
    ('l', 'light_amplifier');

CREATE PROCEDURE screen.cheat_god() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE players
    SET is_god = NOT is_god,
        health = CASE WHEN is_god OR life <> 'alive' THEN health ELSE (SELECT god_health FROM player_defs) END
    WHERE player = 0;
    UPDATE health AS h SET points = pl.health FROM players AS pl
    WHERE pl.player = 0 AND pl.life = 'alive' AND h.entity = pl.entity;
    CALL screen.say((SELECT CASE WHEN is_god THEN 'STSTR_DQDON' ELSE 'STSTR_DQDOFF' END FROM players WHERE player = 0));
END $$;

CREATE PROCEDURE screen.cheat_arms(with_keys BOOLEAN) LANGUAGE plpgsql AS $$
BEGIN
    UPDATE players SET armor = 200, armor_class = 2 WHERE player = 0;
    UPDATE ammunition SET amount = capacity WHERE player = 0;
    INSERT INTO arsenals SELECT 0, id FROM weapon_defs WHERE edition <= game_edition() ON CONFLICT DO NOTHING;
    INSERT INTO keys SELECT 0, colour, is_skull FROM all_keys WHERE with_keys ON CONFLICT DO NOTHING;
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
    IF wanted IS NULL THEN
        RETURN;
    ELSIF NOT has_power(0, wanted) THEN
        INSERT INTO gifts (player, sprite, is_news) SELECT 0, min(sprite), FALSE FROM pickup_defs WHERE power = wanted;
        CALL hand_over_gifts();
    ELSIF (SELECT tics IS NULL FROM power_defs WHERE power = wanted) THEN
        DELETE FROM powers WHERE player = 0 AND power = wanted;
    ELSE
        UPDATE powers SET tics = 1 WHERE player = 0 AND power = wanted;
    END IF;
    CALL screen.say('STSTR_BEHOLDX');
END $$;

-- Two digits name a map: its number in Doom II, or else its episode and its number. The result is as for `warp`.
CREATE FUNCTION screen.map_code(digits TEXT) RETURNS INTEGER
RETURN CASE WHEN btrim(digits, '0123456789') <> '' THEN NULL
            WHEN is_commercial() THEN 100 + digits::INTEGER
            ELSE digits::INTEGER / 10 * 100 + digits::INTEGER % 10 END;

CREATE FUNCTION screen.coded_map(digits TEXT) RETURNS TEXT
RETURN map_name(screen.map_code(digits) / 100, screen.map_code(digits) % 100);

CREATE PROCEDURE screen.cheat(effect TEXT, letters TEXT) LANGUAGE plpgsql AS $$
BEGIN
    IF effect = 'god' THEN
        CALL screen.cheat_god();
    ELSIF effect IN ('arms', 'arms and keys') THEN
        CALL screen.cheat_arms(effect = 'arms and keys');
    ELSIF effect = 'ghost' THEN
        CALL screen.cheat_ghost();
    ELSIF effect = 'chainsaw' THEN
        INSERT INTO arsenals SELECT 0, id FROM weapon_defs WHERE name = 'chainsaw' ON CONFLICT DO NOTHING;
    ELSIF effect = 'power hint' AND letters = 'd' THEN
        CALL screen.say('STSTR_BEHOLD');
    ELSIF effect = 'power' THEN
        CALL screen.cheat_power((SELECT power FROM screen.power_letters WHERE letter = letters));
    ELSIF effect = 'warp' AND has_map(screen.coded_map(letters)) THEN
        CALL screen.leave_for('warp', screen.map_code(letters));
    ELSIF effect = 'music' THEN
        UPDATE screen.state SET chosen_music = coalesce(screen.music_of(screen.coded_map(letters)), chosen_music);
        CALL screen.say(CASE WHEN screen.music_of(screen.coded_map(letters)) IS NULL THEN 'STSTR_NOMUS'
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
    its_letters TEXT;
    its_message TEXT;
BEGIN
    UPDATE screen.state SET typed = right(typed || pressed, 16);
    SELECT c.effect, right(s.typed, c.more_letters), c.message INTO its_effect, its_letters, its_message
    FROM screen.state AS s, game AS g, screen.cheat_defs AS c
    WHERE NOT s.has_company AND NOT g.is_multiplayer AND (NOT is_nightmare() OR c.effect IN ('warp', 'reveal'))
      AND s.typed LIKE '%' || c.code || repeat('_', c.more_letters);
    IF FOUND THEN
        CALL screen.cheat(its_effect, its_letters);
    END IF;
    IF its_message IS NOT NULL THEN
        CALL screen.say(its_message);
    END IF;
END $$;
