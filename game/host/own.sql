-- What a game of one's own gets beyond the contract: its files as rows, letters, and a tic that can be played again.

SET origin = 'derived';

-- The files beside the game, by their names without the ending.
CREATE TABLE host.pictures (picture TEXT PRIMARY KEY, width INTEGER NOT NULL, height INTEGER NOT NULL);
CREATE TABLE host.pixels (
    picture TEXT NOT NULL,
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    rgb INTEGER NOT NULL,
    alpha INTEGER NOT NULL
);

SET origin = 'state';

CREATE TABLE host.last_buttons (player INTEGER NOT NULL, button TEXT NOT NULL);

SET origin = 'built_in';

CREATE VIEW host.presses AS SELECT player, button FROM host.buttons EXCEPT SELECT player, button FROM host.last_buttons;

-- Each tic has dice of its own, so random() gives the same again in a replay, or after a rewind or a load.
CREATE PROCEDURE host.seed_dice() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM setseed((seed + tics::DOUBLE PRECISION / 2147483648) / 2147483648) FROM host.clock;
END $$;

CREATE PROCEDURE host.step() LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE host.sounds;
    CALL host.take_input();
    UPDATE host.clock SET tics = tics + 1;
    CALL host.seed_dice();
    CALL tic();
    TRUNCATE host.last_buttons;
    INSERT INTO host.last_buttons SELECT player, button FROM host.buttons;
END $$;

-- Five rows from the top, each a digit whose bits are 4 for the left dot, 2 for the middle and 1 for the right.
CREATE TABLE host.glyphs (letter TEXT PRIMARY KEY, dots TEXT NOT NULL);
INSERT INTO host.glyphs VALUES
    ('0', '75557'), ('1', '26227'), ('2', '71747'), ('3', '71317'), ('4', '55711'), ('5', '74717'), ('6', '74757'),
    ('7', '71122'), ('8', '75757'), ('9', '75717'), ('A', '25755'), ('B', '65656'), ('C', '34443'), ('D', '65556'),
    ('E', '74647'), ('F', '74644'), ('G', '34553'), ('H', '55755'), ('I', '72227'), ('J', '11152'), ('K', '55655'),
    ('L', '44447'), ('M', '57755'), ('N', '65555'), ('O', '25552'), ('P', '65644'), ('Q', '25563'), ('R', '65655'),
    ('S', '34216'), ('T', '72222'), ('U', '55557'), ('V', '55552'), ('W', '55775'), ('X', '55255'), ('Y', '55222'),
    ('Z', '71247'), ('.', '00002'), (',', '00024'), (':', '02020'), ('!', '22202'), ('?', '61202'), ('-', '00700'),
    ('+', '02720'), ('=', '07070'), ('/', '11244'), ('%', '51245'), ('(', '12221'), (')', '42224'), ('''', '22000');

-- The pixels of a line of text, whose top left corner is at (0, 0).
CREATE FUNCTION host.text(words TEXT, size INTEGER DEFAULT 1) RETURNS TABLE (x INTEGER, y INTEGER) LANGUAGE sql AS $$
    SELECT (place - 1) * 4 * size + across, down
    FROM generate_series(1, length(words)) AS places (place)
    JOIN host.glyphs ON letter = upper(substr(words, place, 1)),
         generate_series(0, 3 * size - 1) AS columns (across),
         generate_series(0, 5 * size - 1) AS lines (down)
    WHERE (ascii(substr(dots, down / size + 1, 1)) >> (2 - across / size)) & 1 = 1
$$;
