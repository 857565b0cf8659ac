-- Choosing the rules for a new game.

-- The program that came with the IWAD.
CREATE FUNCTION vanilla_complevel() RETURNS INTEGER
RETURN CASE WHEN NOT is_commercial() AND has_map('E4M1') THEN 3
            WHEN EXISTS (SELECT FROM wad.files
                         WHERE id = 0 AND (path ILIKE '%tnt.wad' OR path ILIKE '%plutonia.wad')) THEN 4
            ELSE 2 END;

-- `wanted` is 0 if neither a demo nor a flag has named the rules.
CREATE PROCEDURE choose_rules(in_dooms_order BOOLEAN, wanted INTEGER, must_be_vanilla BOOLEAN) LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM ruleset;
    INSERT INTO ruleset (scheduler, complevel)
    VALUES (CASE WHEN in_dooms_order THEN 'doom' ELSE 'waves' END,
            CASE WHEN wanted = 0 OR (must_be_vanilla AND wanted >= 9) THEN vanilla_complevel() ELSE wanted END);
END $$;
