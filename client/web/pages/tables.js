// Every table and view, with its live rows and its definition.
import {box, button, choose, make, setText} from "./dom.js";
import {highlighted} from "./editor.js";
import {together} from "./feed.js";
import {Grid, writerFor} from "./grid.js";
import {shortName} from "./query.js";
import {quoteName, quoteText} from "./wire.js";

const PAGE_ROWS = 100;
const TABLES = `SELECT schema, name, kind, row_count FROM catalog.tables
    WHERE schema NOT IN ('pg_catalog', 'information_schema')
    ORDER BY kind <> 'component', schema <> 'public', schema, kind, name`;

export class TablesPanel {
    /** @param {import("./feed.js").Feed} feed @param {boolean} isOwner */
    constructor(feed, isOwner) {
        this.feed = feed;
        this.isOwner = isOwner;
        /** @type {Record<string, string>[]} */
        this.tables = [];
        /** @type {Record<string, string> | undefined} */
        this.chosen = undefined;
        this.stopRows = () => {};
        this.filter = make("input", {type: "search", placeholder: "Find a table", oninput: () => this.list()});
        this.items = box("items");
        this.detail = box("detail");
        this.element = box("split", box("index", this.filter, this.items), this.detail);
    }

    show() {
        let isShown = true;
        this.feed.run(TABLES).then(result => {
            if (!isShown) return;
            this.tables = result.records();
            this.chosen ??= this.tables.find(({name}) => name === "position") ?? this.tables[0];
            this.list();
            if (this.chosen) this.open(this.chosen);
        });
        return together(() => isShown = false, () => this.stopRows());
    }

    list() {
        let lastGroup = "";
        const found = this.tables.filter(({schema, name}) =>
            shortName(schema, name).includes(this.filter.value.toLowerCase()));
        this.items.replaceChildren(...found.flatMap(table => {
            const group = table.kind === "component" ? "components" : table.schema, isFirst = group !== lastGroup;
            const item = button(table.name, () => {
                choose(this.items, item);
                this.open(table);
            });
            item.append(make("small", {}, table.row_count ? Number(table.row_count).toLocaleString("en") : "view"));
            item.setAttribute("aria-current",
                String(table.schema === this.chosen?.schema && table.name === this.chosen.name));
            lastGroup = group;
            return isFirst ? [make("h3", {}, group), item] : [item];
        }));
    }

    /** @param {Record<string, string>} table */
    async open(table) {
        const {schema, name, kind} = this.chosen = table, path = `${quoteName(schema)}.${quoteName(name)}`;
        const facts = await this.feed.run(`SELECT definition, (SELECT min(columns) FROM catalog.indexes AS i
            WHERE i.schema = t.schema AND table_name = t.name AND is_unique) AS key
            FROM catalog.tables AS t WHERE schema = ${quoteText(schema)} AND name = ${quoteText(name)}`);
        if (table !== this.chosen || !this.element.isConnected) return;
        const {definition = "", key = ""} = facts.records()[0] ?? {}, keys = key ? key.split(", ") : [];
        const isEditable = this.isOwner && kind !== "view" && schema !== "catalog";
        const grid = new Grid(isEditable ? writerFor(this.feed, path, keys) : undefined),
            tally = make("span", {className: "tally"});
        const order = keys.length ? "ORDER BY " + keys.map(quoteName).join(", ") : "";
        let first = 0;
        /** @param {number} step */
        const turn = step => {
            first += step;
            this.stopRows();
            this.stopRows = this.feed.watch(`SELECT * FROM ${path} ${order} LIMIT ${PAGE_ROWS} OFFSET ${first}`,
                result => {
                grid.update(result);
                setText(tally, result.error?.message ??
                    (result.count ? `Rows ${first + 1} to ${first + result.count}` : "No rows") +
                    (isEditable && result.count ? " · click a cell to edit it" : ""));
                back.disabled = !first;
                on.disabled = result.count < PAGE_ROWS;
            }, kind === "view" ? 18 : 3);
        };
        const back = button("Previous", () => turn(-PAGE_ROWS)), on = button("Next", () => turn(PAGE_ROWS));
        this.detail.replaceChildren(make("h2", {}, shortName(schema, name), make("small", {}, kind)),
            highlighted(definition),
            box("toolbar", tally, back, on), box("rows", grid.element));
        turn(0);
    }
}
