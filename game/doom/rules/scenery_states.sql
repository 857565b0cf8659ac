-- The states of pickups and decorations. The notation is that of sequences.sql.

INSERT INTO state_sequences (first_state, sprite, script, next_state) VALUES
    (802, 'ARM1', 'A 6, B* 7', 802),                                                     -- green armor
    (804, 'ARM2', 'A 6, B* 6', 804),                                                     -- blue armor
    (806, 'BAR1', 'AB 6', 806),                                                          -- barrel stands
    (808, 'BEXP', 'A* 5, B* 5 scream, C* 5, D* 10 explode, E* 10', 0),                   -- barrel dies
    (813, 'FCAN', 'ABC* 4', 813),                                                        -- burning barrel
    (816, 'BON1', 'ABCDCB 6', 816),                                                      -- health bonus
    (822, 'BON2', 'ABCDCB 6', 822),                                                      -- armor bonus
    (828, 'BKEY', 'A 10, B* 10', 828),                                                   -- blue card
    (830, 'RKEY', 'A 10, B* 10', 830),                                                   -- red card
    (832, 'YKEY', 'A 10, B* 10', 832),                                                   -- yellow card
    (834, 'BSKU', 'A 10, B* 10', 834),                                                   -- blue skull
    (836, 'RSKU', 'A 10, B* 10', 836),                                                   -- red skull
    (838, 'YSKU', 'A 10, B* 10', 838),                                                   -- yellow skull
    (840, 'STIM', 'A -1', 0),                                                            -- stimpack
    (841, 'MEDI', 'A -1', 0),                                                            -- medikit
    (842, 'SOUL', 'ABCDCB* 6', 842),                                                     -- soulsphere
    (848, 'PINV', 'ABCD* 6', 848),                                                       -- invulnerability
    (852, 'PSTR', 'A* -1', 0),                                                           -- berserk
    (853, 'PINS', 'ABCD* 6', 853),                                                       -- invisibility
    (857, 'MEGA', 'ABCD* 6', 857),                                                       -- megasphere
    (861, 'SUIT', 'A* -1', 0),                                                           -- radiation suit
    (862, 'PMAP', 'ABCDCB* 6', 862),                                                     -- computer map
    (868, 'PVIS', 'A* 6, B 6', 868),                                                     -- light amplifier
    (870, 'CLIP', 'A -1', 0),                                                            -- clip
    (871, 'AMMO', 'A -1', 0),                                                            -- box of bullets
    (872, 'ROCK', 'A -1', 0),                                                            -- rocket round
    (873, 'BROK', 'A -1', 0),                                                            -- box of rockets
    (874, 'CELL', 'A -1', 0),                                                            -- cell
    (875, 'CELP', 'A -1', 0),                                                            -- cell pack
    (876, 'SHEL', 'A -1', 0),                                                            -- shells
    (877, 'SBOX', 'A -1', 0),                                                            -- box of shells
    (878, 'BPAK', 'A -1', 0),                                                            -- backpack
    (879, 'BFUG', 'A -1', 0),                                                            -- bfg
    (880, 'MGUN', 'A -1', 0),                                                            -- chaingun
    (881, 'CSAW', 'A -1', 0),                                                            -- chainsaw
    (882, 'LAUN', 'A -1', 0),                                                            -- rocket launcher
    (883, 'PLAS', 'A -1', 0),                                                            -- plasma rifle
    (884, 'SHOT', 'A -1', 0),                                                            -- shotgun
    (885, 'SGN2', 'A -1', 0),                                                            -- super shotgun
    (886, 'COLU', 'A* -1', 0),                                                           -- floor lamp
    (887, 'SMT2', 'A -1', 0),                                                            -- unused
    (888, 'GOR1', 'A 10, B 15, C 8, B 6', 888),                                          -- twitching victim
    (892, 'PLAY', 'N -1', 0),                                                            -- unused
    (893, 'PLAY', 'S -1', 0),                                                            -- unused
    (894, 'POL2', 'A -1', 0),                                                            -- skewered heads
    (895, 'POL5', 'A -1', 0),                                                            -- gibs
    (896, 'POL4', 'A -1', 0),                                                            -- head on a pole
    (897, 'POL3', 'AB* 6', 897),                                                         -- skulls and candles
    (899, 'POL1', 'A -1', 0),                                                            -- impaled corpse
    (900, 'POL6', 'A 6, B 8', 900),                                                      -- impaled victim
    (902, 'GOR2', 'A -1', 0),                                                            -- hanging victim
    (903, 'GOR3', 'A -1', 0),                                                            -- one-legged victim
    (904, 'GOR4', 'A -1', 0),                                                            -- hanging legs
    (905, 'GOR5', 'A -1', 0),                                                            -- hanging leg
    (906, 'SMIT', 'A -1', 0),                                                            -- stalagmite
    (907, 'COL1', 'A -1', 0),                                                            -- tall green pillar
    (908, 'COL2', 'A -1', 0),                                                            -- short green pillar
    (909, 'COL3', 'A -1', 0),                                                            -- tall red pillar
    (910, 'COL4', 'A -1', 0),                                                            -- short red pillar
    (911, 'CAND', 'A* -1', 0),                                                           -- candle
    (912, 'CBRA', 'A* -1', 0),                                                           -- candelabra
    (913, 'COL6', 'A -1', 0),                                                            -- pillar with skull
    (914, 'TRE1', 'A -1', 0),                                                            -- burnt tree
    (915, 'TRE2', 'A -1', 0),                                                            -- big tree
    (916, 'ELEC', 'A -1', 0),                                                            -- tech column
    (917, 'CEYE', 'ABCB* 6', 917),                                                       -- evil eye
    (921, 'FSKU', 'ABC* 6', 921),                                                        -- floating skulls
    (924, 'COL5', 'AB 14', 924),                                                         -- pillar with heart
    (926, 'TBLU', 'ABCD* 4', 926),                                                       -- tall blue torch
    (930, 'TGRN', 'ABCD* 4', 930),                                                       -- tall green torch
    (934, 'TRED', 'ABCD* 4', 934),                                                       -- tall red torch
    (938, 'SMBT', 'ABCD* 4', 938),                                                       -- short blue torch
    (942, 'SMGT', 'ABCD* 4', 942),                                                       -- short green torch
    (946, 'SMRT', 'ABCD* 4', 946),                                                       -- short red torch
    (950, 'HDB1', 'A -1', 0),                                                            -- gutted corpse
    (951, 'HDB2', 'A -1', 0),                                                            -- gutted headless corpse
    (952, 'HDB3', 'A -1', 0),                                                            -- torso looking down
    (953, 'HDB4', 'A -1', 0),                                                            -- torso with open skull
    (954, 'HDB5', 'A -1', 0),                                                            -- torso looking up
    (955, 'HDB6', 'A -1', 0),                                                            -- brainless torso
    (956, 'POB1', 'A -1', 0),                                                            -- large blood pool
    (957, 'POB2', 'A -1', 0),                                                            -- small blood pool
    (958, 'BRS1', 'A -1', 0),                                                            -- brain stem
    (959, 'TLMP', 'ABCD* 4', 959),                                                       -- tall lamp
    (963, 'TLP2', 'ABCD* 4', 963);                                                       -- short lamp
