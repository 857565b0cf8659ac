-- The line at the top of each player's view. It shows the last announcement for four seconds.

SET origin = 'state';
CREATE TABLE messages (
    player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    text TEXT NOT NULL,
    expires INTEGER NOT NULL -- the first tic without it
);
SET origin = 'built_in';

CREATE FUNCTION message_tics() RETURNS INTEGER RETURN seconds_as_tics(4);

CREATE SYSTEM expire_messages IN tic_end AS DELETE FROM messages WHERE expires <= level_time();

-- Doom: HU_Ticker.
CREATE SYSTEM show_messages IN tic_end AS
INSERT INTO messages
SELECT player, game_text(arg_max(name, id)), level_time() + message_tics()
FROM announcements
JOIN players USING (player)
GROUP BY player
ON CONFLICT (player) DO UPDATE SET text = excluded.text, expires = excluded.expires;

CREATE SYSTEM forget_announcements IN tic_end AS TRUNCATE announcements RESTART IDENTITY;

CREATE SYSTEM forget_messages IN level_start AS TRUNCATE messages;
