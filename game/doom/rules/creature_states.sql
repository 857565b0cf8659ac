-- The states of players, monsters and what they throw. The notation is that of sequences.sql.

INSERT INTO state_sequences (first_state, sprite, script, next_state) VALUES
    (90, 'BLUD', 'CBA 8', 0),                                                            -- blood
    (93, 'PUFF', 'A* 4, BCD 4', 0),                                                      -- puff
    (97, 'BAL1', 'AB* 4', 97),                                                           -- imp fireball
    (99, 'BAL1', 'CDE* 6', 0),                                                           -- imp fireball explodes
    (102, 'BAL2', 'AB* 4', 102),                                                         -- cacodemon fireball
    (104, 'BAL2', 'CDE* 6', 0),                                                          -- cacodemon fireball explodes
    (107, 'PLSS', 'AB* 6', 107),                                                         -- plasma bolt
    (109, 'PLSE', 'ABCDE* 4', 0),                                                        -- plasma bolt explodes
    (114, 'MISL', 'A* 1', 114),                                                          -- rocket
    (115, 'BFS1', 'AB* 4', 115),                                                         -- bfg ball
    (117, 'BFE1', 'AB* 8, C* 8 bfg_spray, DEF* 8', 0),                                   -- bfg ball explodes
    (123, 'BFE2', 'ABCD* 8', 0),                                                         -- bfg flash
    (127, 'MISL', 'B* 8 explode, C* 6, D* 4', 0),                                        -- rocket explodes
    (130, 'TFOG', 'ABABCDEFGHIJ* 6', 0),                                                 -- teleport fog
    (142, 'IFOG', 'ABABCDE* 6', 0),                                                      -- item fog
    (149, 'PLAY', 'A -1', 0),                                                            -- player stands
    (150, 'PLAY', 'ABCD 4', 150),                                                        -- player walks
    (154, 'PLAY', 'E 12', 149),                                                          -- player shoots
    (155, 'PLAY', 'F* 6', 154),                                                          -- player is lit by a shot
    (156, 'PLAY', 'G 4, G 4 pain', 149),                                                 -- player flinches
    (158, 'PLAY', 'H 10, I 10 player_scream, J 10 fall, KLM 10, N -1', 0),               -- player dies
    (165, 'PLAY', 'O 5, P 5 xscream, Q 5 fall, RSTUV 5, W -1', 0),                       -- player bursts
    (174, 'POSS', 'AB 10 look', 174),                                                    -- zombieman stands
    (176, 'POSS', 'AABBCCDD 4 chase', 176),                                              -- zombieman walks
    (184, 'POSS', 'E 10 face_target, F 8 pos_attack, E 8', 176),                         -- zombieman shoots
    (187, 'POSS', 'G 3, G 3 pain', 176),                                                 -- zombieman flinches
    (189, 'POSS', 'H 5, I 5 scream, J 5 fall, K 5, L -1', 0),                            -- zombieman dies
    (194, 'POSS', 'M 5, N 5 xscream, O 5 fall, PQRST 5, U -1', 0),                       -- zombieman bursts
    (203, 'POSS', 'KJIH 5', 176),                                                        -- zombieman rises
    (207, 'SPOS', 'AB 10 look', 207),                                                    -- shotgun guy stands
    (209, 'SPOS', 'AABBCCDD 3 chase', 209),                                              -- shotgun guy walks
    (217, 'SPOS', 'E 10 face_target, F* 10 spos_attack, E 10', 209),                     -- shotgun guy shoots
    (220, 'SPOS', 'G 3, G 3 pain', 209),                                                 -- shotgun guy flinches
    (222, 'SPOS', 'H 5, I 5 scream, J 5 fall, K 5, L -1', 0),                            -- shotgun guy dies
    (227, 'SPOS', 'M 5, N 5 xscream, O 5 fall, PQRST 5, U -1', 0),                       -- shotgun guy bursts
    (236, 'SPOS', 'LKJIH 5', 209),                                                       -- shotgun guy rises
    (241, 'VILE', 'AB 10 look', 241),                                                    -- arch-vile stands
    (243, 'VILE', 'AABBCCDDEEFF 2 vile_chase', 243),                                     -- arch-vile walks
    (255, 'VILE', 'G* 0 vile_start, G* 10 face_target, H* 8 vile_target, '               -- arch-vile shoots
               || 'IJKLMN* 8 face_target, O* 8 vile_attack, P* 20', 243),
    (266, 'VILE', '[\]* 10', 243),                                                       -- arch-vile heals
    (269, 'VILE', 'Q 5, Q 5 pain', 243),                                                 -- arch-vile flinches
    (271, 'VILE', 'Q 7, R 7 scream, S 7 fall, TUVW 7, XY 5, Z -1', 0),                   -- arch-vile dies
    (281, 'FIRE', 'A* 2 start_fire, BAB* 2 fire, C* 2 fire_crackle, '                    -- arch-vile fire
               || 'BCBCDCDCDEDED* 2 fire, E* 2 fire_crackle, FEFEFGHGHGH* 2 fire', 0),
    (311, 'PUFF', 'BCBCD 4', 0),                                                         -- smoke
    (316, 'FATB', 'AB* 2 tracer', 316),                                                  -- revenant missile
    (318, 'FBXP', 'A* 8, B* 6, C* 4', 0),                                                -- revenant missile explodes
    (321, 'SKEL', 'AB 10 look', 321),                                                    -- revenant stands
    (323, 'SKEL', 'AABBCCDDEEFF 2 chase', 323),                                          -- revenant walks
    (335, 'SKEL', 'G 0 face_target, G 6 skel_whoosh, H 6 face_target, I 6 skel_fist', 323), -- revenant strikes
    (339, 'SKEL', 'J* 0 face_target, J* 10 face_target, K 10 skel_missile, '             -- revenant shoots
               || 'K 10 face_target', 323),
    (343, 'SKEL', 'L 5, L 5 pain', 323),                                                 -- revenant flinches
    (345, 'SKEL', 'LM 7, N 7 scream, O 7 fall, P 7, Q -1', 0),                           -- revenant dies
    (351, 'SKEL', 'QPONML 5', 323),                                                      -- revenant rises
    (357, 'MANF', 'AB* 4', 357),                                                         -- mancubus fireball
    (359, 'MISL', 'B* 8, C* 6, D* 4', 0),                                                -- mancubus fireball explodes
    (362, 'FATT', 'AB 15 look', 362),                                                    -- mancubus stands
    (364, 'FATT', 'AABBCCDDEEFF 4 chase', 364),                                          -- mancubus walks
    (376, 'FATT', 'G 20 fat_raise, H* 10 fat_attack1, IG 5 face_target, '                -- mancubus shoots
               || 'H* 10 fat_attack2, IG 5 face_target, H* 10 fat_attack3, '
               || 'IG 5 face_target', 364),
    (386, 'FATT', 'J 3, J 3 pain', 364),                                                 -- mancubus flinches
    (388, 'FATT', 'K 6, L 6 scream, M 6 fall, NOPQRS 6, T -1 boss_death', 0),            -- mancubus dies
    (398, 'FATT', 'RQPONMLK 5', 364),                                                    -- mancubus rises
    (406, 'CPOS', 'AB 10 look', 406),                                                    -- chaingunner stands
    (408, 'CPOS', 'AABBCCDD 3 chase', 408),                                              -- chaingunner walks
    (416, 'CPOS', 'E 10 face_target, FE* 4 cpos_attack, F 1 cpos_refire', 417),          -- chaingunner shoots
    (420, 'CPOS', 'G 3, G 3 pain', 408),                                                 -- chaingunner flinches
    (422, 'CPOS', 'H 5, I 5 scream, J 5 fall, KLM 5, N -1', 0),                          -- chaingunner dies
    (429, 'CPOS', 'O 5, P 5 xscream, Q 5 fall, RS 5, T -1', 0),                          -- chaingunner bursts
    (435, 'CPOS', 'NMLKJIH 5', 408),                                                     -- chaingunner rises
    (442, 'TROO', 'AB 10 look', 442),                                                    -- imp stands
    (444, 'TROO', 'AABBCCDD 3 chase', 444),                                              -- imp walks
    (452, 'TROO', 'EF 8 face_target, G 6 troop_attack', 444),                            -- imp strikes
    (455, 'TROO', 'H 2, H 2 pain', 444),                                                 -- imp flinches
    (457, 'TROO', 'I 8, J 8 scream, K 6, L 6 fall, M -1', 0),                            -- imp dies
    (462, 'TROO', 'N 5, O 5 xscream, P 5, Q 5 fall, RST 5, U -1', 0),                    -- imp bursts
    (470, 'TROO', 'ML 8, KJI 6', 444),                                                   -- imp rises
    (475, 'SARG', 'AB 10 look', 475),                                                    -- demon stands
    (477, 'SARG', 'AABBCCDD 2 chase', 477),                                              -- demon walks
    (485, 'SARG', 'EF 8 face_target, G 8 sarg_attack', 477),                             -- demon strikes
    (488, 'SARG', 'H 2, H 2 pain', 477),                                                 -- demon flinches
    (490, 'SARG', 'I 8, J 8 scream, K 4, L 4 fall, M 4, N -1', 0),                       -- demon dies
    (496, 'SARG', 'NMLKJI 5', 477),                                                      -- demon rises
    (502, 'HEAD', 'A 10 look', 502),                                                     -- cacodemon stands
    (503, 'HEAD', 'A 3 chase', 503),                                                     -- cacodemon walks
    (504, 'HEAD', 'BC 5 face_target, D* 5 head_attack', 503),                            -- cacodemon shoots
    (507, 'HEAD', 'E 3, E 3 pain, F 6', 503),                                            -- cacodemon flinches
    (510, 'HEAD', 'G 8, H 8 scream, IJ 8, K 8 fall, L -1', 0),                           -- cacodemon dies
    (516, 'HEAD', 'LKJIHG 8', 503),                                                      -- cacodemon rises
    (522, 'BAL7', 'AB* 4', 522),                                                         -- baron fireball
    (524, 'BAL7', 'CDE* 6', 0),                                                          -- baron fireball explodes
    (527, 'BOSS', 'AB 10 look', 527),                                                    -- baron of hell stands
    (529, 'BOSS', 'AABBCCDD 3 chase', 529),                                              -- baron of hell walks
    (537, 'BOSS', 'EF 8 face_target, G 8 bruis_attack', 529),                            -- baron of hell strikes
    (540, 'BOSS', 'H 2, H 2 pain', 529),                                                 -- baron of hell flinches
    (542, 'BOSS', 'I 8, J 8 scream, K 8, L 8 fall, MN 8, O -1 boss_death', 0),           -- baron of hell dies
    (549, 'BOSS', 'ONMLKJI 8', 529),                                                     -- baron of hell rises
    (556, 'BOS2', 'AB 10 look', 556),                                                    -- hell knight stands
    (558, 'BOS2', 'AABBCCDD 3 chase', 558),                                              -- hell knight walks
    (566, 'BOS2', 'EF 8 face_target, G 8 bruis_attack', 558),                            -- hell knight strikes
    (569, 'BOS2', 'H 2, H 2 pain', 558),                                                 -- hell knight flinches
    (571, 'BOS2', 'I 8, J 8 scream, K 8, L 8 fall, MN 8, O -1', 0),                      -- hell knight dies
    (578, 'BOS2', 'ONMLKJI 8', 558),                                                     -- hell knight rises
    (585, 'SKUL', 'AB* 10 look', 585),                                                   -- lost soul stands
    (587, 'SKUL', 'AB* 6 chase', 587),                                                   -- lost soul walks
    (589, 'SKUL', 'C* 10 face_target, D* 4 skull_attack, CD* 4', 591),                   -- lost soul shoots
    (593, 'SKUL', 'E* 3, E* 3 pain', 587),                                               -- lost soul flinches
    (595, 'SKUL', 'F* 6, G* 6 scream, H* 6, I* 6 fall, JK 6', 0),                        -- lost soul dies
    (601, 'SPID', 'AB 10 look', 601),                                                    -- spider mastermind stands
    (603, 'SPID', 'A 3 metal, ABB 3 chase, C 3 metal, CDD 3 chase, E 3 metal, '          -- spider mastermind walks
               || 'EFF 3 chase', 603),
    (615, 'SPID', 'A* 20 face_target, GH* 4 spos_attack, H* 1 spid_refire', 616),        -- spider mastermind shoots
    (619, 'SPID', 'I 3, I 3 pain', 603),                                                 -- spider mastermind flinches
    (621, 'SPID', 'J 20 scream, K 10 fall, LMNOPQR 10, S 30, S -1 boss_death', 0),       -- spider mastermind dies
    (632, 'BSPI', 'AB 10 look', 632),                                                    -- arachnotron stands
    (634, 'BSPI', 'A 20, A 3 baby_metal, ABBCC 3 chase, D 3 baby_metal, '                -- arachnotron walks
               || 'DEEFF 3 chase', 635),
    (647, 'BSPI', 'A* 20 face_target, G* 4 bspi_attack, H* 4, H* 1 spid_refire', 648),   -- arachnotron shoots
    (651, 'BSPI', 'I 3, I 3 pain', 635),                                                 -- arachnotron flinches
    (653, 'BSPI', 'J 20 scream, K 7 fall, LMNO 7, P -1 boss_death', 0),                  -- arachnotron dies
    (660, 'BSPI', 'PONMLKJ 5', 635),                                                     -- arachnotron rises
    (667, 'APLS', 'AB* 5', 667),                                                         -- arachnotron bolt
    (669, 'APBX', 'ABCDE* 5', 0),                                                        -- arachnotron bolt explodes
    (674, 'CYBR', 'AB 10 look', 674),                                                    -- cyberdemon stands
    (676, 'CYBR', 'A 3 hoof, ABBCC 3 chase, D 3 metal, D 3 chase', 676),                 -- cyberdemon walks
    (684, 'CYBR', 'E 6 face_target, F 12 cyber_attack, E 12 face_target, '               -- cyberdemon shoots
               || 'F 12 cyber_attack, E 12 face_target, F 12 cyber_attack', 676),
    (690, 'CYBR', 'G 10 pain', 676),                                                     -- cyberdemon flinches
    (691, 'CYBR', 'H 10, I 10 scream, JKL 10, M 10 fall, NO 10, P 30, '                  -- cyberdemon dies
               || 'P -1 boss_death', 0),
    (701, 'PAIN', 'A 10 look', 701),                                                     -- pain elemental stands
    (702, 'PAIN', 'AABBCC 3 chase', 702),                                                -- pain elemental walks
    (708, 'PAIN', 'DE 5 face_target, F* 5 face_target, F* 0 pain_attack', 702),          -- pain elemental shoots
    (712, 'PAIN', 'G 6, G 6 pain', 702),                                                 -- pain elemental flinches
    (714, 'PAIN', 'H* 8, I* 8 scream, JK* 8, L* 8 pain_die, M* 8', 0),                   -- pain elemental dies
    (720, 'PAIN', 'MLKJIH 8', 702),                                                      -- pain elemental rises
    (726, 'SSWV', 'AB 10 look', 726),                                                    -- ss guard stands
    (728, 'SSWV', 'AABBCCDD 3 chase', 728),                                              -- ss guard walks
    (736, 'SSWV', 'EF 10 face_target, G* 4 cpos_attack, F 6 face_target, '               -- ss guard shoots
               || 'G* 4 cpos_attack, F 1 cpos_refire', 737),
    (742, 'SSWV', 'H 3, H 3 pain', 728),                                                 -- ss guard flinches
    (744, 'SSWV', 'I 5, J 5 scream, K 5 fall, L 5, M -1', 0),                            -- ss guard dies
    (749, 'SSWV', 'N 5, O 5 xscream, P 5 fall, QRSTU 5, V -1', 0),                       -- ss guard bursts
    (758, 'SSWV', 'MLKJI 5', 728),                                                       -- ss guard rises
    (763, 'KEEN', 'A -1', 763),                                                          -- commander keen stands
    (764, 'KEEN', 'AB 6, C 6 scream, DEFGHIJ 6, K 6 keen_die, L -1', 0),                 -- commander keen dies
    (776, 'KEEN', 'M 4, M 8 pain', 763),                                                 -- commander keen flinches
    (778, 'BBRN', 'A -1', 0),                                                            -- boss brain stands
    (779, 'BBRN', 'B 36 brain_pain', 778),                                               -- boss brain flinches
    (780, 'BBRN', 'A 100 brain_scream, AA 10, A -1 brain_die', 0),                       -- boss brain dies
    (784, 'SSWV', 'A 10 look', 784),                                                     -- cube shooter
    (785, 'SSWV', 'A 181 brain_awake, A 150 brain_spit', 786),                           -- cube shooter wakes
    (787, 'BOSF', 'A* 3 spawn_sound, BCD* 3 spawn_fly', 787),                            -- cube
    (791, 'FIRE', 'ABCDEFGH* 4 fire', 0),                                                -- cube fire
    (799, 'MISL', 'BC* 10, D* 10 brain_explode', 0);                                     -- brain explosion
