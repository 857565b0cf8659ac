-- A SWITCHES or ANIMATED lump replaces Doom's whole list. Boom: P_InitSwitchList and P_InitPicAnims.

CREATE PROCEDURE patch.change_surfaces() LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM wad.lumps WHERE section = 'global' AND name = 'SWITCHES') THEN
        DELETE FROM switch_defs;
        INSERT INTO switch_defs
        SELECT id, off_texture, on_texture FROM wad.switches WHERE edition <= game_edition()::INTEGER + 1;
    END IF;
    IF EXISTS (SELECT FROM wad.lumps WHERE section = 'global' AND name = 'ANIMATED') THEN
        DELETE FROM animation_defs;
        INSERT INTO animation_defs
        SELECT is_flat, first_name, arg_max(last_name, id), arg_max(tics, id)
        FROM wad.animations WHERE tics > 0 GROUP BY is_flat, first_name;
    END IF;
END $$;
