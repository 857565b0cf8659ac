-- An old patch names a text by quoting Doom's wording, which this game does not hold. A few words tell which it is.

CREATE TABLE patch.clues (name TEXT PRIMARY KEY, pattern TEXT NOT NULL);
INSERT INTO patch.clues VALUES
    ('GOTARMOR', 'picked%the armor%'), ('GOTMEGA', 'picked%megaarmor%'), ('GOTHTHBONUS', 'picked%health bonus%'),
    ('GOTARMBONUS', 'picked%armor bonus%'), ('GOTSTIM', 'picked%stimpack%'), ('GOTMEDIKIT', 'picked%medikit.'),
    ('GOTMEDINEED', 'picked%medikit that%'), ('GOTSUPER', 'supercharge%'), ('GOTMSPHERE', 'megasphere%'),
    ('GOTBLUECARD', 'picked%blue keycard%'), ('GOTYELWCARD', 'picked%yellow keycard%'),
    ('GOTREDCARD', 'picked%red keycard%'), ('GOTBLUESKUL', 'picked%blue skull%'),
    ('GOTYELWSKUL', 'picked%yellow skull%'), ('GOTREDSKULL', 'picked%red skull%'),
    ('GOTINVUL', 'invulnerability%'), ('GOTBERSERK', 'berserk%'), ('GOTINVIS', 'partial invis%'),
    ('GOTSUIT', 'radiation%'), ('GOTMAP', 'computer area%'), ('GOTVISOR', 'light amp%'),
    ('GOTCLIP', 'picked%clip%'), ('GOTCLIPBOX', 'picked%box of bullets%'), ('GOTROCKET', 'picked%a rocket.'),
    ('GOTROCKBOX', 'picked%box of rockets%'), ('GOTCELL', 'picked%cell.'), ('GOTCELLBOX', 'picked%cell pack%'),
    ('GOTSHELLS', 'picked%4 shotgun%'), ('GOTSHELLBOX', 'picked%box of shotgun%'), ('GOTBACKPACK', 'picked%backpack%'),
    ('GOTBFG9000', 'you got%bfg%'), ('GOTCHAINGUN', 'you got%chaingun%'), ('GOTCHAINSAW', 'a chainsaw%'),
    ('GOTLAUNCHER', 'you got%launcher%'), ('GOTPLASMA', 'you got%plasma%'), ('GOTSHOTGUN', 'you got the shotgun%'),
    ('GOTSHOTGUN2', 'you got%super%'),
    ('PD_BLUEO', 'you need a blue%object'), ('PD_YELLOWO', 'you need a yellow%object'),
    ('PD_REDO', 'you need a red%object'), ('PD_BLUEK', 'you need a blue%door'),
    ('PD_YELLOWK', 'you need a yellow%door'), ('PD_REDK', 'you need a red%door'),
    ('STSTR_DQDON', 'degreelessness%on'), ('STSTR_DQDOFF', 'degreelessness%off'),
    ('STSTR_KFAADDED', 'very happy%'), ('STSTR_FAADDED', 'ammo (no keys)%'),
    ('STSTR_NCON', 'no clipping%on'), ('STSTR_NCOFF', 'no clipping%off'),
    ('E1TEXT', 'once you beat%'), ('E2TEXT', 'you''ve done it%'), ('E3TEXT', 'the loathsome%'),
    ('E4TEXT', 'the spider mastermind must%'), ('C1TEXT', 'you have entered deeply%'), ('C2TEXT', 'you have won%'),
    ('C3TEXT', 'you are at the corrupt%'), ('C4TEXT', 'the horrendous%'), ('C5TEXT', 'congratulations%level!%'),
    ('C6TEXT', 'congratulations%super secret%'),
    ('BGFLATE1', 'floor4_8'), ('BGFLATE2', 'sflr6_1'), ('BGFLATE3', 'mflr8_4'), ('BGFLATE4', 'mflr8_3'),
    ('BGFLAT06', 'slime16'), ('BGFLAT11', 'rrock14'), ('BGFLAT20', 'rrock07'), ('BGFLAT30', 'rrock17'),
    ('BGFLAT15', 'rrock13'), ('BGFLAT31', 'rrock19'),
    ('CC_ZOMBIE', 'zombieman'), ('CC_SHOTGUN', 'shotgun guy'), ('CC_HEAVY', 'heavy weapon dude'), ('CC_IMP', 'imp'),
    ('CC_DEMON', 'demon'), ('CC_LOST', 'lost soul'), ('CC_CACO', 'cacodemon'), ('CC_HELL', 'hell knight'),
    ('CC_BARON', 'baron of hell'), ('CC_ARACH', 'arachnotron'), ('CC_PAIN', 'pain elemental'), ('CC_REVEN', 'revenant'),
    ('CC_MANCU', 'mancubus'), ('CC_ARCH', 'arch-vile'), ('CC_SPIDER', 'the spider mastermind'),
    ('CC_CYBER', 'the cyberdemon'), ('CC_HERO', 'our hero');

-- A map's title starts with its number, as in 'E1M1: ' or 'level 1: '.
CREATE VIEW patch.texts AS
SELECT e.id, e.value,
       CASE WHEN e.key LIKE 'E_M_: %' THEN 'HUSTR_' || substr(e.key, 1, 4)
            WHEN e.key LIKE 'level _: %' OR e.key LIKE 'level __: %'
                THEN 'HUSTR_' || split_part(substr(e.key, 7), ':', 1)
            ELSE (SELECT max(name) FROM patch.clues WHERE e.key ILIKE pattern) END AS name
FROM wad.patch_entries AS e
WHERE e.section = 'text';

CREATE PROCEDURE patch.change_texts() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO patch.applied SELECT id FROM patch.texts WHERE name IS NOT NULL;

    INSERT INTO wad.strings
    SELECT name, arg_max(value, id) FROM patch.texts AS t
    WHERE name IS NOT NULL
      AND NOT EXISTS (SELECT FROM wad.patch_entries WHERE section = 'strings' AND key = lower(t.name) AND id > t.id)
    GROUP BY name
    ON CONFLICT (name) DO UPDATE SET value = excluded.value;
END $$;
