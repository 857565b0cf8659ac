-- States are written as sequences. A script is a list of steps such as 'EF* 8 look': a state for each of the
-- frames E and F, at full brightness because of the star, each lasting 8 tics and doing `look`. States are
-- numbered from `first_state`, each leads to the one after it, and the last leads to `next_state`.

CREATE TABLE state_sequences (
    first_state INTEGER PRIMARY KEY CHECK (first_state >= 0),
    sprite TEXT NOT NULL CHECK (length(sprite) = 4),
    script TEXT NOT NULL CHECK (script <> ''),
    next_state INTEGER NOT NULL CHECK (next_state >= 0)
);

CREATE VIEW sequence_steps AS
SELECT s.first_state, s.sprite, s.next_state, place,
       trim(split_part(s.script, ',', place)) AS step,
       replace(split_part(step, ' ', 1), '*', '') AS frames,
       strpos(step, '*') > 0 AS is_bright,
       split_part(step, ' ', 2)::INTEGER AS tics,
       coalesce(nullif(split_part(step, ' ', 3), ''), 'none')::action AS action
FROM state_sequences AS s,
     generate_series(1, 1 + length(s.script) - length(replace(s.script, ',', ''))) AS places (place);

-- Turns the rows of state_sequences into states, which replace any of the same number. A mod may call it too.
CREATE PROCEDURE define_states() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO state_defs (id, sprite, frame, is_bright, tics, action, next_state)
    WITH numbered AS (
        SELECT s.*,
               ascii(substr(s.frames, letter, 1)) - ascii('A') AS frame,
               row_number() OVER (PARTITION BY s.first_state ORDER BY s.place, letter) AS nth,
               count(*) OVER (PARTITION BY s.first_state) AS total
        FROM sequence_steps AS s, generate_series(1, length(s.frames)) AS letters (letter)
    )
    SELECT first_state + nth - 1, sprite, frame, is_bright, tics, action,
           CASE WHEN nth = total THEN next_state ELSE first_state + nth END
    FROM numbered
    ORDER BY 1
    ON CONFLICT (id) DO UPDATE
    SET sprite = excluded.sprite, frame = excluded.frame, is_bright = excluded.is_bright,
        tics = excluded.tics, action = excluded.action, next_state = excluded.next_state;

    TRUNCATE state_sequences;
END $$;
