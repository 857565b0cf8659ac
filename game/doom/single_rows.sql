-- Some tables must always have exactly one row. Each has a column `only_row`, which is unique and must be true, so a
-- second row is refused. The row of `single_rows` refers to all of them, so a deletion is refused too.
--
-- A save of version 0.1.0 lacks `only_row`, and may hold any rows at all. It must open all the same. So `single_rows`
-- is installed empty, which is also how it is while such a save loads, and is_only_row() then lets unmarked rows in.

ALTER TABLE single_rows ADD CONSTRAINT game_keeps_its_row
    FOREIGN KEY (game) REFERENCES game (only_row);
ALTER TABLE single_rows ADD CONSTRAINT level_keeps_its_row
    FOREIGN KEY (level) REFERENCES level (only_row);
ALTER TABLE single_rows ADD CONSTRAINT grid_keeps_its_row
    FOREIGN KEY (grid) REFERENCES grid (only_row);
ALTER TABLE single_rows ADD CONSTRAINT state_keeps_its_row
    FOREIGN KEY (state) REFERENCES screen.state (only_row);
ALTER TABLE single_rows ADD CONSTRAINT automap_keeps_its_row
    FOREIGN KEY (automap) REFERENCES screen.automap (only_row);
ALTER TABLE single_rows ADD CONSTRAINT rules_keeps_its_row
    FOREIGN KEY (rules) REFERENCES match.rules (only_row);
ALTER TABLE single_rows ADD CONSTRAINT clock_keeps_its_row
    FOREIGN KEY (clock) REFERENCES match.clock (only_row);

CREATE SYSTEM guard_single_rows IN files_loaded AS
INSERT INTO single_rows (game, level, state, automap, rules, clock) VALUES (TRUE, TRUE, TRUE, TRUE, TRUE, TRUE);

-- A table that breaks the rules is left unmarked, for its owner to mend.
CREATE PROCEDURE mark_single_rows() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE game SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM game);
    UPDATE level SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM level)
        AND is_safe_count(greatest(tics, last_entity, spit_turns, widest_radius), TRUE)
        AND is_safe_count(least(tics, last_entity, spit_turns, widest_radius), TRUE);
    UPDATE grid SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM grid);
    UPDATE screen.state SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM screen.state);
    UPDATE screen.automap SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM screen.automap);
    UPDATE match.rules SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM match.rules);
    UPDATE match.clock SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM match.clock);
    TRUNCATE single_rows;
    INSERT INTO single_rows
    SELECT (SELECT bool_or(only_row) FROM game),
           (SELECT bool_or(only_row) FROM level),
           (SELECT bool_or(only_row) FROM grid),
           (SELECT bool_or(only_row) FROM screen.state),
           (SELECT bool_or(only_row) FROM screen.automap),
           (SELECT bool_or(only_row) FROM match.rules),
           (SELECT bool_or(only_row) FROM match.clock);
END $$;

CREATE SYSTEM mark_single_rows IN save_loaded AS CALL mark_single_rows();
