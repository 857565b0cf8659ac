-- Code pointers, and their arguments. A pointer is the action of the same name, underscores and case apart.

CREATE VIEW patch.actions AS
SELECT replace(label, '_', '') AS pointer, label::action AS action
FROM catalog.enums WHERE schema = 'public' AND name = 'action';

-- [CODEPTR] has lines such as 'Frame 443 = Chase'. 'Codep Frame' copies the pointer that a state had before any patch.
CREATE VIEW patch.pointers AS
SELECT id, state::INTEGER AS state, CASE WHEN name = 'null' THEN 'none' ELSE name END AS pointer
FROM (SELECT id, patch.whole_number(trim(replace(key, 'frame', ''))) AS state,
             lower(substr(value, CASE WHEN starts_with(lower(value), 'a_') THEN 3 ELSE 1 END)) AS name
      FROM wad.patch_entries WHERE section = 'codeptr') AS named
WHERE state BETWEEN 0 AND 2147483646
UNION ALL
SELECT n.entry, n.number, coalesce(replace(s.action::TEXT, '_', ''), 'none')
FROM patch.numbers AS n
LEFT JOIN state_defs AS s ON s.id = n.amount
WHERE n.key = 'codep frame';

-- A state whose pointer is not known does nothing.
CREATE PROCEDURE patch.change_pointers() LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM patch.applied WHERE entry IN (SELECT id FROM patch.pointers);
    INSERT INTO patch.applied SELECT id FROM patch.pointers WHERE pointer IN (SELECT pointer FROM patch.actions);

    UPDATE state_defs AS s
    SET action = coalesce(a.action, 'none')
    FROM (SELECT state, arg_max(pointer, id) AS pointer FROM patch.pointers GROUP BY state) AS p
    LEFT JOIN patch.actions AS a ON a.pointer = p.pointer
    WHERE p.state = s.id;
END $$;

CREATE PROCEDURE patch.change_arguments() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO state_arguments
    SELECT state, patch.value('frame', state, 'unknown 1'), patch.value('frame', state, 'unknown 2'),
           patch.value('frame', state, 'args1'), patch.value('frame', state, 'args2'),
           patch.value('frame', state, 'args3'), patch.value('frame', state, 'args4'),
           patch.value('frame', state, 'args5'), patch.value('frame', state, 'args6'),
           patch.value('frame', state, 'args7'), patch.value('frame', state, 'args8')
    FROM (SELECT DISTINCT number AS state FROM patch.assignments
          WHERE key LIKE 'unknown _' OR key LIKE 'args_') AS states;
END $$;
