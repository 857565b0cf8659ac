-- What the screens say, unless a patch has words of its own under the same mnemonic.

INSERT INTO text_defs VALUES
    ('QUITMSG', 'Leave the demons to it?'),
    ('DOSY', 'Press Y to quit.'),
    ('NIGHTMARE', E'At this skill the dead get up again.\nDo you really want it?\n\nPress Y or N.'),
    ('ENDGAME', E'End this game?\n\nPress Y or N.'),
    ('QLPROMPT', E'Go back to "%s"?\n\nPress Y or N.'),
    ('ABOUT', E'This game is a database.\nEach monster is a row, and\neach picture is a query.\n\n%s\n\n'
           || E'Home shows where the time goes\nEnd shows how a picture is made\n\n'
           || E'Tab: map    F6, F9: quicksave, quickload\nEsc: options, and the other keys\n\nPress Enter for more.'),
    ('DROPPED', E'End this game, and play\nwhat you have dropped here?\n\nPress Y or N.'),
    ('BINDPROMPT', E'Press a key or button for "%s".\nOne that it has is taken away.\n\nEscape changes nothing.'),
    ('BINDHELP', 'Enter adds a key. Delete clears them.'),
    ('RESETKEYS', E'Give every control its usual keys?\n\nPress Y or N.'),
    ('NOQUICKSAVE', 'F6 makes a quicksave'),
    ('SAVEDEAD', E'There is no game to save.\n\nPress a key.'),
    ('SWSTRING', E'Your WAD does not have that episode.\n\nPress a key.'),
    ('EMPTYSTRING', 'Empty'),
    ('IGNOREDBLOCKS', 'Unknown features may block the way.'),
    ('IGNOREDHARMLESS', 'Unknown features should do no harm.'),
    ('OTHERIWAD', E'The maps of %s\nneed another IWAD, and are left out.\n\nPress a key.'),
    ('MSGON', 'Messages are on.'),
    ('MSGOFF', 'Messages are off.'),
    ('GAMMALVL0', 'Gamma: darkest.'),
    ('GAMMALVL1', 'Gamma: 1 of 4.'),
    ('GAMMALVL2', 'Gamma: 2 of 4.'),
    ('GAMMALVL3', 'Gamma: 3 of 4.'),
    ('GAMMALVL4', 'Gamma: brightest.'),
    ('AMSTR_FOLLOWON', 'The map follows you.'),
    ('AMSTR_FOLLOWOFF', 'The arrow keys move the map.'),
    ('AMSTR_GRIDON', 'Grid shown.'),
    ('AMSTR_GRIDOFF', 'Grid hidden.'),
    ('AMSTR_MARKEDSPOT', 'Marked'),
    ('AMSTR_MARKSCLEARED', 'The marks are gone.');

-- The stories, and the flats behind them.
INSERT INTO text_defs VALUES
    ('E1TEXT', E'The last guardian falls, and the base\nis quiet at last.\n\n'
            || E'But the gate that they kept still hums,\nand there is no other way out.\n\nYou step through.'),
    ('E2TEXT', E'The giant lies in pieces.\n\nFrom the rim of the moon you look down,\n'
            || E'and see what it has been hanging over\nall this time.\n\nYou start to climb.'),
    ('E3TEXT', E'The mind behind the invasion is dead.\n\nA door opens on green fields, and you\n'
            || E'walk through it, wondering what else\nmay have found the way.'),
    ('E4TEXT', E'You have hunted down the last of those\nthat came through.\n\n'
            || E'Far off, smoke rises over the cities.\nThere is more to do.'),
    ('E5TEXT', E'One more of their strongholds is silent.\n\nYou reload, and look for the next.'),
    ('E6TEXT', E'Nothing down here moves any more.\n\nYou turn your back on it.'),
    ('C1TEXT', E'The outer defences are behind you.\n\nThe walls ahead were not built by human\nhands. You go on.'),
    ('C2TEXT', E'The ships are away, and everyone who\ncould be saved is on them.\n\n'
            || E'You stayed. Somewhere in the city is\nthe hole that all this crawls out of.'),
    ('C3TEXT', E'Here is the gate, and on this side\nthere is no way to shut it.\n\nThat leaves the other side.'),
    ('C4TEXT', E'The great face caves in, and the ground\nstops shaking.\n\n'
            || E'It is over. You begin the long walk\nhome.'),
    ('C5TEXT', E'You have found a way that was meant\nto stay hidden.\n\nSee where it leads.'),
    ('C6TEXT', E'A secret within a secret.\n\nFew have come this far.'),
    ('P1TEXT', E'The first gate is shut, and its keepers\nlie around it.\n\nWhat you came for is deeper in.'),
    ('P2TEXT', E'They know by now who is coming.\n\nThe vines close over the way back.'),
    ('P3TEXT', E'One gate is left, and it stands on\ntheir side.\n\nYou go to meet whoever holds it.'),
    ('P4TEXT', E'The last gate falls in on its master.\n\nNobody will open it again.'),
    ('P5TEXT', E'This path was not on any chart.\n\nSomething heavy is pacing at its end.'),
    ('P6TEXT', E'You could have walked away.\n\nThey are all here, and all awake.'),
    ('T1TEXT', E'The laboratories are clear.\n\nWhat came here did not come through a\ngate, and it has not left.'),
    ('T2TEXT', E'The base is behind you, and the ground\nhas begun to change.\n\nYou follow the change inward.'),
    ('T3TEXT', E'There is no moon under your boots now.\n\nYou count your shells, and go on.'),
    ('T4TEXT', E'The thing that sent them is silent.\n\nYou go back to bury your friends.'),
    ('T5TEXT', E'Sand, where there should be steel.\n\nYou follow it.'),
    ('T6TEXT', E'Beyond the tombs you can hear the sea.\n\nIt will not be a holiday.'),
    ('BGFLATE1', 'FLOOR4_8'), ('BGFLATE2', 'SFLR6_1'), ('BGFLATE3', 'MFLR8_4'), ('BGFLATE4', 'MFLR8_3'),
    ('BGFLATE5', 'FLOOR7_2'), ('BGFLATE6', 'FLOOR7_2'),
    ('BGFLAT06', 'SLIME16'), ('BGFLAT11', 'RROCK14'), ('BGFLAT20', 'RROCK07'), ('BGFLAT30', 'RROCK17'),
    ('BGFLAT15', 'RROCK13'), ('BGFLAT31', 'RROCK19');

-- A patch's text if it has one, for what has no words of ours.
CREATE FUNCTION screen.text_or(mnemonic TEXT, fallback TEXT) RETURNS TEXT
RETURN coalesce(nullif(game_text(mnemonic), mnemonic), fallback);

-- Final Doom's games have mnemonics of their own, such as PHUSTR_1 and P1TEXT.
CREATE FUNCTION screen.mission_letter() RETURNS TEXT RETURN upper(left(final_doom(), 1));

CREATE FUNCTION screen.title_of(episode INTEGER, number INTEGER) RETURNS TEXT
RETURN coalesce((SELECT title FROM map_defs WHERE map = map_name(episode, number)),
                screen.text_or(concat(screen.mission_letter(), 'HUSTR_',
                                      CASE WHEN is_commercial() THEN number::TEXT ELSE map_name(episode, number) END),
                               map_name(episode, number)));

CREATE FUNCTION screen.map_title() RETURNS TEXT
RETURN (SELECT concat((SELECT nullif(coalesce(label, map), '') || ': ' FROM map_defs
                       WHERE map = current_map() AND title IS NOT NULL),
                      screen.title_of(g.episode, g.map))
        FROM game AS g);
