-- Some tables must always have exactly one row. Each has a column `only_row`, which is unique and must be true, so a
-- second row is refused. The row of `single_rows` refers to all of them, so a deletion is refused too.
--
-- A save of version 0.1.0 lacks `only_row`, and may hold any rows at all. It must open all the same. So `row_guard` is
-- installed empty, which is also how it is while such a save loads, and is_only_row() then lets unmarked rows in.

SET origin = 'state';

CREATE TABLE single_rows (
    game BOOLEAN CONSTRAINT game_keeps_its_row REFERENCES game (only_row),
    level BOOLEAN CONSTRAINT level_keeps_its_row REFERENCES level (only_row),
    grid BOOLEAN CONSTRAINT grid_keeps_its_row REFERENCES grid (only_row),
    state BOOLEAN CONSTRAINT state_keeps_its_row REFERENCES screen.state (only_row),
    rules BOOLEAN CONSTRAINT rules_keeps_its_row REFERENCES match.rules (only_row),
    clock BOOLEAN CONSTRAINT clock_keeps_its_row REFERENCES match.clock (only_row)
);
INSERT INTO single_rows VALUES (TRUE, TRUE, NULL, TRUE, TRUE, TRUE); -- load_level() makes the grid
GRANT SELECT ON single_rows TO spectator;

SET origin = 'built_in';

CREATE SYSTEM guard_single_rows IN files_loaded AS INSERT INTO row_guard VALUES (TRUE);

-- A table that breaks the rules is left unmarked, for its owner to mend.
CREATE PROCEDURE mark_single_rows() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE game SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM game);
    UPDATE level SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM level)
        AND is_safe_count(greatest(tics, last_entity, spit_turns, widest_radius), TRUE)
        AND is_safe_count(least(tics, last_entity, spit_turns, widest_radius), TRUE);
    UPDATE grid SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM grid);
    UPDATE screen.state SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM screen.state);
    UPDATE match.rules SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM match.rules);
    UPDATE match.clock SET only_row = TRUE WHERE only_row IS NULL AND (SELECT count(*) = 1 FROM match.clock);
    TRUNCATE row_guard, single_rows;
    INSERT INTO row_guard VALUES (TRUE);
    INSERT INTO single_rows
    SELECT (SELECT bool_or(only_row) FROM game),
           (SELECT bool_or(only_row) FROM level),
           (SELECT bool_or(only_row) FROM grid),
           (SELECT bool_or(only_row) FROM screen.state),
           (SELECT bool_or(only_row) FROM match.rules),
           (SELECT bool_or(only_row) FROM match.clock);
END $$;

CREATE SYSTEM mark_single_rows IN save_loaded AS CALL mark_single_rows();
