// The tic as a waterfall of systems, each with its SQL and its plan.
import {box, button, make, toast} from "./dom.js";
import {highlighted} from "./editor.js";
import {together} from "./feed.js";
import {Waterfall} from "./waterfall.js";
import {quoteName} from "./wire.js";

const SYSTEM = "SELECT schedule, enabled, definition FROM catalog.systems WHERE name = $1::TEXT";

/**
 * What follows the first AS that stands outside brackets and quotes.
 * @param {string} definition
 */
function statementOf(definition) {
    let depth = 0;
    for (const {0: token, index = 0} of definition.matchAll(/'[^']*'|"[^"]*"|--.*|[()]|\bAS\b/gi)) {
        depth += Number(token === "(") - Number(token === ")");
        if (!depth && token.toUpperCase() === "AS") return definition.slice(index + token.length);
    }
    return "";
}

export class TicPanel {
    /** @param {import("./feed.js").Feed} feed @param {boolean} isOwner */
    constructor(feed, isOwner) {
        this.feed = feed;
        this.isOwner = isOwner;
        this.waterfall = new Waterfall(feed, "tic", name => this.open(name));
        this.all = make("select", {ariaLabel: "All systems", onchange: () => this.waterfall.choose(this.all.value)});
        this.disabled = box("examples");
        this.detail = box("detail", box("empty", "Choose a system to see its SQL and its plan."));
        this.element = box("split even", box("index", box("toolbar", this.waterfall.total, this.all), this.disabled,
            this.waterfall.element), this.detail);
    }

    show() {
        this.list();
        return together(this.waterfall.show(), this.feed.on("state", () => this.list()));
    }

    async list() {
        const systems = (await this.feed.run("SELECT name, enabled FROM catalog.systems ORDER BY name")).records();
        this.all.replaceChildren(new Option(`All ${systems.length} systems`, ""),
            ...systems.map(({name}) => new Option(name)));
        this.disabled.replaceChildren(...systems.filter(({enabled}) => enabled === "f")
            .map(({name}) => button(`${name} is off`, () => this.waterfall.choose(name), "on")));
    }

    /** @param {string} name */
    async open(name) {
        const [system] = (await this.feed.run(SYSTEM, name)).records();
        if (!system) return;
        const plan = await this.feed.run("EXPLAIN " + statementOf(system.definition)), isOn = system.enabled === "t";
        const heading = make("h2", {}, name, make("small", {}, `in ${system.schedule}${isOn ? "" : " · off"}`));
        if (this.isOwner) heading.append(button(isOn ? "Switch off" : "Switch on", () => this.switch(name, !isOn)));
        this.detail.replaceChildren(heading, highlighted(system.definition), make("h3", {}, "Plan"),
            plan.error ? box("empty", plan.error.code === "42501" ? "The plan of a write is shown by the owner's link."
                : plan.error.message)
                : make("pre", {className: "code plan"}, plan.rows.join("\n")));
    }

    /** @param {string} name @param {boolean} isOn */
    async switch(name, isOn) {
        const {error} = await this.feed.run(`ALTER SYSTEM ${quoteName(name)} ${isOn ? "ENABLE" : "DISABLE"}`);
        if (error) toast(error.message);
        this.list();
        this.open(name);
    }
}
