-- The order of the stages, from a level's exit to the next level.

-- Players in company are not left at the end, but start again.
CREATE PROCEDURE screen.end_interlude() LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT next_map IS NOT NULL OR is_multiplayer FROM screen.interlude, game) THEN
        CALL advance_level();
    ELSIF (SELECT kind = 'cast' FROM screen.ending) THEN
        CALL screen.enter_stage('cast');
        CALL screen.call_performer(0);
    ELSE
        CALL screen.enter_stage('ending');
    END IF;
END $$;

CREATE PROCEDURE screen.tell_story() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM screen.story) THEN
        CALL screen.enter_stage('story');
    ELSE
        CALL screen.end_interlude();
    END IF;
END $$;

-- An episode's eighth map has no tally if it is the last, and UMAPINFO can say the same of another.
CREATE PROCEDURE screen.begin_interlude() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM screen.interlude) THEN
        RETURN;
    END IF;
    INSERT INTO screen.interlude (episode, map, is_secret, next_map)
    SELECT episode, map, is_secret, next_map FROM departure;
    IF (SELECT next_map IS NULL AND coalesce((SELECT skips_tally FROM map_defs WHERE map = current_map()),
                                             NOT is_commercial() AND i.map = 8)
        FROM screen.interlude AS i) THEN
        CALL screen.tell_story();
    ELSE
        CALL screen.begin_tally();
    END IF;
END $$;

-- Doom: WI_Ticker and F_Ticker.
CREATE PROCEDURE screen.advance_interlude() LANGUAGE plpgsql AS $$
BEGIN
    CALL screen.begin_interlude();
    UPDATE screen.interlude SET tics = tics + 1;

    IF screen.is_at('tally') THEN
        CALL screen.count_tallies();
    ELSIF screen.is_at('route') AND (screen.stage_tics() >= 4 * 35 OR screen.is_hurried()) THEN
        CALL screen.enter_stage('leaving');
    ELSIF screen.is_at('leaving') AND screen.stage_tics() >= 10 THEN
        CALL screen.tell_story();
    ELSIF screen.is_at('story') AND screen.story_is_over() THEN
        CALL screen.end_interlude();
    ELSIF screen.is_at('ending') THEN
        INSERT INTO sounds (sound) SELECT 'pistol'::sound FROM screen.panorama WHERE is_shot;
    ELSIF screen.is_at('cast') THEN
        CALL screen.perform();
    END IF;

    TRUNCATE screen.free_buttons;
    INSERT INTO screen.free_buttons SELECT player, NOT fire, NOT use FROM commands;
END $$;

CREATE SYSTEM advance_interlude IN between_levels AS CALL screen.advance_interlude();

-- So that there is something to show in the very tic of the exit.
CREATE SYSTEM show_interlude IN screen_tic WHEN (EXISTS (SELECT FROM level_exit)) AS CALL screen.begin_interlude();

CREATE SYSTEM clear_interlude IN level_reset AS
TRUNCATE screen.interlude, screen.free_buttons, screen.tallies, screen.performer;

-- In Doom the level and the intermission share their memory of which buttons are held. The intermission also takes the
-- bits of a pause or a save for fire and use, and a story ends on any button. Doom: WI_checkForAccelerate.
CREATE PROCEDURE screen.share_buttons() LANGUAGE plpgsql AS $$
BEGIN
    IF screen.is_at('story') THEN
        UPDATE commands SET fire = TRUE WHERE slot IS NOT NULL OR special IS NOT NULL;
        RETURN;
    END IF;
    UPDATE commands SET fire = special & 1 = 1, use = special & 2 = 2 WHERE special IS NOT NULL;

    TRUNCATE screen.free_buttons;
    INSERT INTO screen.free_buttons
    SELECT pl.player, NOT h.is_firing, NOT pl.holds_use FROM players AS pl JOIN hands AS h ON h.player = pl.player;

    UPDATE players AS pl SET holds_use = c.use FROM commands AS c WHERE c.player = pl.player;
    UPDATE hands AS h SET is_firing = c.fire FROM commands AS c WHERE c.player = h.player;
END $$;

CREATE SYSTEM share_buttons IN between_levels WHEN (in_doom_order()) AS CALL screen.share_buttons();
