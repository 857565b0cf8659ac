// From a link to a connection: its secret, a player's name, and what to say when either is refused.
import {box, make, randomSecret, recall, remember} from "./dom.js";
import {Feed} from "./feed.js";

/** A player's statements are short, so silence soon means that the link is down. */
const PLAYER_PATIENCE_MS = 4000, EXPLORER_PATIENCE_MS = 15000;
const BAD_LINK = /^28/;

/** @param {string} heading @param {(Node | string)[]} parts */
export function showCard(heading, ...parts) {
    document.body.replaceChildren(box("door",
        box("card", make("img", {src: "icon.svg", alt: "", width: 44, height: 44}),
        make("h1", {}, heading), ...parts)));
}

/** @param {string} reason */
export function showRefusal(reason) {
    showCard("This link does not work", make("p", {className: "refusal"}, sentence(reason)),
        make("p", {}, "Ask the server's owner for a new one. Links change each time that the server starts."));
}

/** @param {string} message */
const sentence = message => message.charAt(0).toUpperCase() + message.slice(1) + ".";

/** The secret follows the #, which browsers send to nobody. It then leaves the address bar, where a screenshot would
 * show it, and stays with the tab's history so that reloading works. */
export function takeSecret() {
    if (location.hash) history.replaceState(location.hash.slice(1), "", location.pathname);
    return typeof history.state === "string" ? history.state : "";
}

/**
 * Once the first attempt has succeeded or failed.
 * @param {Feed} feed @returns {Promise<Feed>}
 */
const settled = feed => new Promise(resolve => feed.addEventListener("state", () => resolve(feed), {once: true}));

/** @param {string} secret @returns {Promise<Feed>} */
function askName(secret) {
    const key = recall("key") ?? randomSecret();
    remember("key", key);
    const name = make("input", {id: "name", value: recall("name") ?? "", maxLength: 20, required: true,
        placeholder: "Your name",
        ariaLabel: "Your name", autocomplete: "off", spellcheck: false});
    const join = make("button", {className: "primary"}, "Join"), fault = make("p", {className: "refusal"});
    const form = make("form", {}, name, join);
    showCard("Join the game", make("p", {}, "It runs inside a database, and every picture is the result of a query."),
        form, fault);
    name.focus();
    return new Promise(resolve => form.onsubmit = async event => {
        event.preventDefault();
        join.disabled = true;
        fault.textContent = "";
        const login = {role: "play_link", password: `${secret} ${key} ${name.value.trim()}`, settings: {}};
        const feed = await settled(new Feed(login, PLAYER_PATIENCE_MS));
        join.disabled = false;
        if (feed.state === "live") remember("name", name.value.trim());
        if (feed.state === "live" || BAD_LINK.test(feed.wire.lastError?.code ?? "")) {
            resolve(feed);
        } else {
            fault.textContent = sentence(feed.reason || "the server does not answer");
            feed.close();
        }
    });
}

/**
 * A feed that is live or refused.
 * @param {string} link @param {string} secret
 */
export async function enter(link, secret) {
    if (link === "play") return askName(secret);
    const feed = new Feed({role: `${link}_link`, password: secret, settings: {}}, EXPLORER_PATIENCE_MS);
    while ((await settled(feed)).state === "lost")
        showCard("Connecting…", make("p", {}, sentence(feed.reason || "the server does not answer"), " Trying again."));
    return feed;
}
