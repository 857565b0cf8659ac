-- The states of the weapon in hand and of its flash. The notation is that of sequences.sql.

INSERT INTO state_sequences (first_state, sprite, script, next_state) VALUES
    (0, 'TROO', 'A -1', 0),                                                              -- nothing
    (1, 'SHTG', 'E 0 light0', 0),                                                        -- a flash ends
    (2, 'PUNG', 'A 1 weapon_ready', 2),                                                  -- fist is ready
    (3, 'PUNG', 'A 1 lower', 3),                                                         -- fist goes down
    (4, 'PUNG', 'A 1 raise', 4),                                                         -- fist comes up
    (5, 'PUNG', 'B 4, C 4 punch, D 5, C 4, B 5 refire', 2),                              -- fist fires
    (10, 'PISG', 'A 1 weapon_ready', 10),                                                -- pistol is ready
    (11, 'PISG', 'A 1 lower', 11),                                                       -- pistol goes down
    (12, 'PISG', 'A 1 raise', 12),                                                       -- pistol comes up
    (13, 'PISG', 'A 4, B 6 fire_pistol, C 4, B 5 refire', 10),                           -- pistol fires
    (17, 'PISF', 'A* 7 light1', 1),                                                      -- pistol flashes
    (18, 'SHTG', 'A 1 weapon_ready', 18),                                                -- shotgun is ready
    (19, 'SHTG', 'A 1 lower', 19),                                                       -- shotgun goes down
    (20, 'SHTG', 'A 1 raise', 20),                                                       -- shotgun comes up
    (21, 'SHTG', 'A 3, A 7 fire_shotgun, BC 5, D 4, CB 5, A 3, A 7 refire', 18),         -- shotgun fires
    (30, 'SHTF', 'A* 4 light1, B* 3 light2', 1),                                         -- shotgun flashes
    (32, 'SHT2', 'A 1 weapon_ready', 32),                                                -- super shotgun is ready
    (33, 'SHT2', 'A 1 lower', 33),                                                       -- super shotgun goes down
    (34, 'SHT2', 'A 1 raise', 34),                                                       -- super shotgun comes up
    (35, 'SHT2', 'A 3, A 7 fire_shotgun2, B 7, C 7 check_reload, D 7 open_shotgun2, '    -- super shotgun fires
              || 'E 7, F 7 load_shotgun2, G 6, H 6 close_shotgun2, A 5 refire', 32),
    (45, 'SHT2', 'B 7, A 3', 33),                                                        -- unused
    (47, 'SHT2', 'I* 5 light1, J* 4 light2', 1),                                         -- super shotgun flashes
    (49, 'CHGG', 'A 1 weapon_ready', 49),                                                -- chaingun is ready
    (50, 'CHGG', 'A 1 lower', 50),                                                       -- chaingun goes down
    (51, 'CHGG', 'A 1 raise', 51),                                                       -- chaingun comes up
    (52, 'CHGG', 'AB 4 fire_cgun, B 0 refire', 49),                                      -- chaingun fires
    (55, 'CHGF', 'A* 5 light1', 1),                                                      -- chaingun flashes
    (56, 'CHGF', 'B* 5 light2', 1),                                                      -- chaingun flashes again
    (57, 'MISG', 'A 1 weapon_ready', 57),                                                -- rocket launcher is ready
    (58, 'MISG', 'A 1 lower', 58),                                                       -- rocket launcher goes down
    (59, 'MISG', 'A 1 raise', 59),                                                       -- rocket launcher comes up
    (60, 'MISG', 'B 8 gun_flash, B 12 fire_missile, B 0 refire', 57),                    -- rocket launcher fires
    (63, 'MISF', 'A* 3 light1, B* 4, CD* 4 light2', 1),                                  -- rocket launcher flashes
    (67, 'SAWG', 'CD 4 weapon_ready', 67),                                               -- chainsaw is ready
    (69, 'SAWG', 'C 1 lower', 69),                                                       -- chainsaw goes down
    (70, 'SAWG', 'C 1 raise', 70),                                                       -- chainsaw comes up
    (71, 'SAWG', 'AB 4 saw, B 0 refire', 67),                                            -- chainsaw fires
    (74, 'PLSG', 'A 1 weapon_ready', 74),                                                -- plasma rifle is ready
    (75, 'PLSG', 'A 1 lower', 75),                                                       -- plasma rifle goes down
    (76, 'PLSG', 'A 1 raise', 76),                                                       -- plasma rifle comes up
    (77, 'PLSG', 'A 3 fire_plasma, B 20 refire', 74),                                    -- plasma rifle fires
    (79, 'PLSF', 'A* 4 light1', 1),                                                      -- plasma rifle flashes
    (80, 'PLSF', 'B* 4 light1', 1),                                                      -- plasma rifle flashes again
    (81, 'BFGG', 'A 1 weapon_ready', 81),                                                -- bfg is ready
    (82, 'BFGG', 'A 1 lower', 82),                                                       -- bfg goes down
    (83, 'BFGG', 'A 1 raise', 83),                                                       -- bfg comes up
    (84, 'BFGG', 'A 20 bfg_sound, B 10 gun_flash, B 10 fire_bfg, B 20 refire', 81),      -- bfg fires
    (88, 'BFGF', 'A* 11 light1, B* 6 light2', 1);                                        -- bfg flashes
