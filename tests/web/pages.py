"""The pages in a real browser, against real servers."""
import unittest

from selenium.webdriver import ActionChains, Keys

from browser import Browser
from site_harness import Cable, Site, eventually

MARKUP = "<img src=x id=evil>"
OWN_GAME = """
UPDATE host.game SET title = 'Dot', width = 50, height = 30;
CREATE COMPONENT dot (player INTEGER, x INTEGER, y INTEGER);
CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$
BEGIN
    UPDATE dot SET x = x + 1 FROM host.buttons AS b WHERE b.player = dot.player AND button = 'right';
    UPDATE dot SET y = p.y FROM host.pointer AS p WHERE p.player = dot.player AND p.y IS NOT NULL;
END $$;
INSERT INTO entities DEFAULT VALUES;
INSERT INTO dot SELECT max(entity), 0, 0, 0 FROM entities;
CREATE VIEW frame AS
SELECT x, y, 9973 * (50 * y + x) AS rgb FROM generate_series(0, 49) AS xs (x), generate_series(0, 29) AS ys (y);
"""
browser = None


def setUpModule():
    global browser
    browser = Browser()
    unittest.addModuleCleanup(browser.quit)


def digest_of(site, view, width=320):
    return site.one(f"SELECT count(DISTINCT rgb), sum(rgb::BIGINT * (1 + (y * {width} + x) % 97))::BIGINT FROM {view}")


class PageTest(unittest.TestCase):
    def tearDown(self):
        self.assertEqual(browser.execute_script("return document.querySelector('#evil')"), None)
        browser.get("about:blank")
        self.assertEqual(browser.faults(), [])

    def hold(self, key, condition):
        ActionChains(browser, 0).key_down(key).perform()
        eventually(condition)
        ActionChains(browser, 0).key_up(key).perform()

    def type(self, *keys):
        ActionChains(browser, 0).send_keys(*keys).perform()


class Playing(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.site = Site(cls, "-nomonsters", "--seats", "1", init="UPDATE match.rules SET rest_seconds = 1000")

    def setUp(self):
        self.site.owner.execute("CALL match.resume(); UPDATE match.members SET last_seen = -1000000")
        eventually(lambda: not self.site.one("SELECT count(*) FROM match.members"))

    def me(self, column):
        return self.site.one(f"SELECT {column} FROM player_state")

    def sit(self, name, link=None):
        browser.join(link or self.site.links["play"], name)
        eventually(lambda: self.me("health") and browser.pixels("#screen")[0] > 20)

    def test_a_visitor_plays(self):
        site = self.site
        self.sit(MARKUP)
        self.assertEqual(site.one("SELECT name FROM api.scoreboard"), MARKUP)
        self.assertNotIn("#", browser.current_url)
        browser.execute_script("window.heard = 0; window.StereoPannerNode = class extends StereoPannerNode {"
                               "constructor(...all) { super(...all); window.heard++; } }")
        place, angle = self.me("x, y"), self.me("angle")
        self.hold("w", lambda: self.me("x, y") != place)
        self.hold(Keys.CONTROL, lambda: self.me("bullets") < 50 and browser.execute_script("return heard"))
        self.hold(Keys.LEFT, lambda: self.me("angle") != angle)
        self.type("]")
        eventually(lambda: self.me("weapon") == 0)

        ActionChains(browser, 0).click(browser.find("#screen")).perform()
        eventually(lambda: browser.execute_script("return document.pointerLockElement?.id") == "screen")
        angle = self.me("angle")
        browser.execute_script("for (let i = 0; i < 10; i++) document.pointerLockElement.dispatchEvent("
                               "new MouseEvent('mousemove', {movementX: 10}))")
        eventually(lambda: self.me("angle") == (angle - (800 << 16)) % 2 ** 32)  # no motion is lost

        self.type("t")
        self.type(MARKUP + "\n")
        browser.await_text(".news", f"{MARKUP}: {MARKUP}")
        self.hold(Keys.TAB, lambda: browser.find(".scores").is_displayed() and MARKUP in browser.text(".scores"))

        # After all those changes, the picture is still the server's to the last pixel.
        site.owner.execute("CALL match.pause()")
        browser.await_text(".banner", "paused")
        eventually(lambda: browser.pixels("#screen") == digest_of(site, "frame"))
        self.type("m")
        eventually(lambda: 2 < browser.pixels("#screen")[0] and browser.pixels("#screen") != digest_of(site, "frame"))
        self.assertEqual(site.one("SELECT is_shown, shows_company FROM screen.automap"), (True, False))
        site.owner.execute("CALL match.resume(); INSERT INTO hits (victim, amount) SELECT entity, 500 FROM players")
        browser.await_text(".news", MARKUP + " died")

        browser.press("Query")
        self.assertIn("permission denied", browser.query("SELECT x, y FROM player_state"))
        self.assertIn("1 row", browser.query("SELECT * FROM api.me"))
        browser.press("Play")
        site.owner.execute("INSERT INTO level_exit VALUES (FALSE)")
        self.addCleanup(site.owner.execute, "DELETE FROM level_exit")
        eventually(lambda: browser.pixels("#screen") == digest_of(site, "match.intermission"))

    def test_a_controller_and_thumbs(self):
        browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
        self.addCleanup(browser.execute_cdp_cmd, "Emulation.setTouchEmulationEnabled", {"enabled": False})
        self.sit("thumbs")

        def touch(kind, *points):
            browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        stick, fire = [{"id": i, "x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
                       for i, box in enumerate(browser.find(name).rect for name in (".stick", ".fire"))]
        touch("touchStart", stick, fire)
        touch("touchMove", stick | {"y": stick["y"] - 60}, fire)
        eventually(lambda: self.site.one("SELECT forward, fire FROM commands") == (50, True))
        touch("touchEnd")
        eventually(lambda: self.site.one("SELECT forward, fire FROM commands") == (0, False))
        browser.execute_script("navigator.getGamepads = () => [{mapping: 'standard', axes: [1, 0, 0, 0],"
                               "buttons: [{pressed: true}]}]")
        eventually(lambda: self.site.one("SELECT strafe, use FROM commands") == (40, True))

    def test_the_queue_and_a_link_that_drops(self):
        site, cable = self.site, Cable(self, self.site)
        site.one("SELECT api.join()")
        browser.join(cable.link(site.links["play"]), "bob")
        browser.await_text(".banner", "number 1 in the queue")
        site.one("SELECT api.leave()")
        eventually(lambda: browser.pixels("#screen")[0] > 20)
        body = site.one("SELECT entity FROM players")
        cable.is_cut = True
        browser.await_text(".banner", "link to the server is down")
        cable.is_cut = False
        browser.await_text("#state", "Live")
        place = self.me("x, y")
        self.hold("s", lambda: self.me("x, y") != place)
        self.assertEqual(site.one("SELECT entity FROM players"), body)

    def test_refusals(self):
        site = self.site
        browser.join(site.links["play"], "owner")
        browser.await_text(".refusal", 'The name "owner" is taken')
        for link in (site.links["owner"].split("#")[0] + "#" + site.secret("play"), site.links["watch"] + "0"):
            browser.visit(link)
            browser.await_text(".refusal", "This link is not valid")
        browser.visit(site.links["watch"].split("#")[0])
        browser.await_text(".card", "you need the whole link")
        browser.visit(site.links["watch"])
        self.assertIn("permission denied", browser.query("UPDATE players SET health = 1"))
        self.assertNotIn("Pause", browser.text("button"))
        site.owner.execute("ALTER ROLE watch_link PASSWORD NULL")
        browser.await_text(".refusal", "revoked")


class Exploring(PageTest):
    @classmethod
    def setUpClass(cls):
        cls.site = Site(cls, "-nomonsters")
        cls.site.one("SELECT api.join()")

    def setUp(self):
        browser.visit(self.site.links["owner"])
        browser.await_text(".bars", "player")

    def test_the_console(self):
        self.assertIn(MARKUP, browser.query(f"SELECT '{MARKUP}' AS \"{MARKUP}\", NULL"))
        self.assertIn("Line 2, column 8", browser.query("SELECT '\U0001F600',\n       helth FROM players"))
        self.assertEqual(browser.text(".fault"), "helth")
        self.assertIn("hello", browser.query("DO $$ BEGIN RAISE NOTICE 'hello'; END $$; SELECT 1"))
        browser.query("SELECT x, y, 256 * x + y AS rgb "
                      "FROM generate_series(0, 9) AS a (x), generate_series(0, 9) AS b (y)")
        self.assertEqual(browser.pixels(".picture")[0], 100)
        browser.query("SELECT n, n * n FROM generate_series(1, 9) AS s (n)")
        browser.press("Chart")
        self.assertGreater(browser.pixels(".chart")[0], 5)
        browser.press("Table")

        browser.write("SELECT level_time()")
        browser.press("Watch")
        browser.find(".query .on")
        first = browser.text(".answers td")
        eventually(lambda: int(browser.text(".answers td")) > int(first))
        browser.write("SELECT count(*) FROM generate_series(1, 2000000000) AS a (n), sectors WHERE n # id = -1")
        browser.press("Run")
        eventually(lambda: "57014" in browser.text(".answers") or browser.execute_script(
            "const b = document.querySelector('.query .primary'); if (b.textContent === 'Cancel') b.click()"))

        browser.write("")
        ActionChains(browser, 0).click(browser.find(".CodeMirror")).send_keys("SELECT * FROM weapon_de").perform()
        browser.await_text(".CodeMirror-hints", "weapon_defs")
        self.type(Keys.ENTER)
        ActionChains(browser, 0).key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
        browser.await_text(".answers", "pellet_count")
        ActionChains(browser, 0).key_down(Keys.CONTROL).send_keys(Keys.UP, Keys.UP).key_up(Keys.CONTROL).perform()
        browser.await_text(".CodeMirror-code", "level_time")

    def test_the_panels(self):
        site = self.site
        browser.press("Pause")
        browser.await_text("header button", "Resume")
        tic = site.one("SELECT level_time()")
        browser.press("Step")
        browser.await_text(".clock", f"tic {tic + 1}")
        eventually(lambda: browser.pixels("#screen") == digest_of(site, "frame"))

        browser.press("Tables")
        browser.press("ammunition")
        browser.await_text(".detail .code", "capacity")
        browser.await_text(".rows", "bullets")
        browser.find(".rows td:nth-child(3)").click()
        self.type("77\n")
        eventually(lambda: site.one("SELECT bullets FROM player_state") == 77)

        browser.press("Map")
        browser.await_text(".map .tally", "entities")
        eventually(lambda: browser.execute_script("""
            const map = document.querySelector('#map'), {left, top} = map.getBoundingClientRect();
            const words = new Uint32Array(map.getContext('2d').getImageData(0, 0, map.width, map.height).data.buffer);
            const at = words.indexOf(0xFF50D48B); // a player's green
            if (at >= 0) map.dispatchEvent(new MouseEvent('click', {clientX: left + at % map.width,
                                                                    clientY: top + at / map.width}));
            return at >= 0;"""))
        browser.await_text(".inspector", "avatar")
        browser.await_text(".inspector", "floor_z")
        self.assertEqual(site.one("SELECT level_time()"), tic + 1)
        browser.press("Resume")

        browser.press("Tic")
        browser.press("remember_positions")
        browser.await_text(".plan", "position")
        browser.press("Switch off")
        eventually(lambda: not site.one("SELECT enabled FROM catalog.systems WHERE name = 'remember_positions'"))
        browser.press("Frame")
        eventually(lambda: browser.pixels("#stage")[0] > 1 and "µs" in browser.text(".waterfall"))

        browser.press("Links")
        browser.press("Revoke and replace")
        link = eventually(lambda: browser.find("dialog input").get_property("value"))
        browser.join(site.links["play"], "late")
        browser.await_text(".refusal", "not valid")
        browser.join(link, "late")
        eventually(lambda: site.one("SELECT FROM api.scoreboard WHERE name = 'late'") is not None)


class OtherGames(PageTest):
    def test_a_game_of_ones_own(self):
        site = Site(self, "--game", "dot.sql", files={"dot.sql": OWN_GAME})
        browser.join(site.links["play"], "ann")
        eventually(lambda: browser.pixels("#screen") == digest_of(site, "frame", 50))  # which no palette holds
        self.assertEqual(browser.title, "Dot")
        self.hold(Keys.RIGHT, lambda: site.one("SELECT x FROM dot") > 2)
        ActionChains(browser, 0).move_to_element(browser.find("#screen")).perform()
        eventually(lambda: site.one("SELECT y FROM dot") in (14, 15))
        browser.visit(site.links["watch"])
        browser.press("Map")
        browser.await_text(".map .tally", "1 ")
        browser.press("Frame")
        browser.await_text(".split .tally", "steps in")

    def test_frontier_through_its_console(self):
        site = Site(self, "--game", "frontier")
        browser.join(site.links["play"], "Ada")
        browser.await_text(".answers", "play.go")
        browser.press("Begin")
        self.assertIn("Ada", browser.await_text(".answers", "@"))
        self.assertIn("permission denied", browser.query("SELECT * FROM land.map"))


unittest.main()
