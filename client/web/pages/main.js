// The page: which panels a link gets, and which of them is shown.
import {box, button, choose, make} from "./dom.js";
import {enter, showCard, showRefusal, takeSecret} from "./door.js";
import {together} from "./feed.js";
import {FramePanel} from "./frame.js";
import {livePanel} from "./live.js";
import {MapPanel} from "./map.js";
import {clockControls, linksButton} from "./owner.js";
import {playPanel} from "./play.js";
import {QueryPanel} from "./query.js";
import {TablesPanel} from "./tables.js";
import {TicPanel} from "./tic.js";

/** @typedef {import("./dom.js").Panel} Panel */
/** @typedef {import("./feed.js").Feed} Feed */

/** What the page reads at first. A link or a game may lack any of them. */
const SOURCES = ["api.game", "explorer.examples ORDER BY place", "api.examples ORDER BY place",
    "host.examples ORDER BY id", "render.stages ORDER BY stage"];
const STATES = {connecting: "Connecting", live: "Live", lost: "Reconnecting", refused: "Refused"};

/** @param {Feed} feed */
function stateLight(feed) {
    const light = make("span", {id: "state"});
    light.setAttribute("role", "status");
    const update = () => Object.assign(light, {className: feed.state, textContent: STATES[feed.state]});
    feed.on("state", update);
    return update();
}

/**
 * Shows one panel at a time, and on a wide screen `side` beside it. A tab that nobody sees asks for nothing.
 * @param {Feed} feed @param {[string, Panel][]} panels @param {Panel | undefined} side
 */
function tabs(feed, panels, side) {
    const main = make("main"), bar = make("nav"), isWide = matchMedia("(min-width: 1100px)");
    let chosen = 0, stop = () => {};
    const update = () => {
        const panel = panels[chosen][1], shown = side && side !== panel && isWide.matches ? [panel, side] : [panel];
        stop();
        choose(bar, bar.children[chosen]);
        main.replaceChildren(...shown.map(one => one.element));
        stop = together(...document.hidden || feed.state === "refused" ? [] : shown.map(one => one.show()));
    };
    bar.append(...panels.map(([name], i) => button(name, () => {
        chosen = i;
        update();
    })));
    document.addEventListener("visibilitychange", update);
    isWide.onchange = update;
    feed.on("state", () => feed.state === "refused" && update());
    return {main, bar, update};
}

/** @param {Feed} feed @param {string} link */
async function build(feed, link) {
    const [[game], tour, own, changes, stages] =
        (await Promise.all(SOURCES.map(source => feed.run(`SELECT * FROM ${source}`)))).map(rows => rows.records());
    const isOwner = link === "owner", side = game && link !== "play" ? livePanel(feed) : undefined;
    const query = new QueryPanel(feed, link === "play" ? own : tour, isOwner ? changes : []);
    /** @type {Record<string, Panel | undefined>} */
    const panels = link === "play" ? {Play: game && playPanel(feed, game), Query: query} : {
        Query: query, Tables: new TablesPanel(feed, isOwner), Map: new MapPanel(feed, isOwner),
        Tic: game && new TicPanel(feed, isOwner), Frame: game && new FramePanel(feed, stages), Match: side,
    };
    const {main, bar, update} = tabs(feed,
        Object.entries(panels).flatMap(([name, panel]) => panel ? [[name, panel]] : []), side);
    document.title = game?.title ?? "Colonnade";
    document.body.replaceChildren(make("header", {},
        box("brand", make("img", {src: "icon.svg", alt: "", width: 22, height: 22}), make("span", {}, document.title)),
            bar,
        box("toolbar controls", ...side ? [clockControls(feed, isOwner)] : [], stateLight(feed))), main);
    if (isOwner) document.querySelector("#state")?.before(linksButton(feed));
    update();
}

async function start() {
    const link = location.pathname.slice(1), secret = takeSecret();
    addEventListener("hashchange", () => location.reload());
    if (!link || !secret) {
        showCard("Colonnade", make("p", {},
            "A game is running inside this database. To play or to watch, you need the whole " +
            "link that the server printed when it started."));
        return;
    }
    const feed = await enter(link, secret);
    const checkRefusal = () => feed.state === "refused" && showRefusal(feed.reason);
    if (feed.state === "live") await build(feed, link);
    feed.on("state", checkRefusal);
    checkRefusal();
}

start();
