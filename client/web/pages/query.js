// The console: a script runs once in a session of its own, and a query can be watched in every tic.
import {Answer} from "./answer.js";
import {box, button, make, recall, remember} from "./dom.js";
import {Editor} from "./editor.js";
import {Feed} from "./feed.js";
import {Picture} from "./picture.js";
import {extentOf} from "./plots.js";
import {Session} from "./wire.js";

const LONGEST_HISTORY = 100;
const ROUTINES = "SELECT schema, name FROM catalog.routines";
const COLUMNS = "SELECT schema, table_name, name FROM catalog.columns";
/** For a role to which the catalog is closed. */
const OWN_COLUMNS = "SELECT table_schema, table_name, column_name FROM information_schema.columns " +
    "WHERE table_schema NOT IN ('pg_catalog', 'information_schema')";

/** @param {string | null} schema @param {string | null} name */
export const shortName = (schema, name) => schema === "public" ? String(name) : `${schema}.${name}`;

export class QueryPanel {
    /**
     * @param {Feed} feed @param {Record<string, string>[]} examples Each runs at a click.
     * @param {Record<string, string>[]} drafts These may change the game, so they only go into the editor.
     */
    constructor(feed, examples, drafts) {
        this.feed = feed;
        this.session = new Session(feed.login);
        /**
         * A slow query must not hold up the rest of the page, so it has its own.
         * @type {Feed | null}
         */
        this.watcher = null;
        /** @type {import("./answer.js").Form} */
        this.form = "Table";
        /**
         * The newest comes first.
         * @type {string[]}
         */
        this.history = JSON.parse(recall("history") ?? "[]");
        this.recalled = 0;
        this.isRunning = false;
        this.runner = button("Run", () => this.isRunning ? this.session.wire?.cancel() : this.run(), "primary");
        this.follower = button("Watch", () => this.watcher ? this.unwatch() : this.watch());
        this.follower.title = "Runs the query again in every tic";
        this.note = make("span", {className: "tally"}, "Ctrl+Enter runs");
        this.earlier = make("select", {ariaLabel: "History",
            onchange: () => this.recall(this.earlier.selectedIndex - 1)});
        this.answers = box("answers");
        const frame = box("editor"), more = make("select", {ariaLabel: "More examples", hidden: !drafts.length},
            ...["More examples", ...drafts.map(({title}) => title)].map(title => new Option(title)));
        more.onchange = () => {
            this.editor.mirror.setValue(drafts[more.selectedIndex - 1].query);
            more.selectedIndex = 0;
        };
        this.element = box("query", box("examples",
            ...examples.map(example => button(example.title, () => this.try(example)))),
            frame, box("toolbar", this.runner, this.follower, this.note, more, this.earlier), this.answers);
        /** @type {Editor} */
        this.editor = new Editor(frame, {
            "Ctrl-Enter": () => this.run(), "Cmd-Enter": () => this.run(),
            "Ctrl-Up": () => this.recall(this.recalled + 1), "Ctrl-Down": () => this.recall(this.recalled - 1),
        });
        this.editor.mirror.setValue(examples[0]?.query ?? this.history[0] ?? "SELECT 'Hello' AS greeting");
        frame.addEventListener("focusin", () => this.learnNames(), {once: true});
        this.opening = examples[0];
        this.isNew = true;
        this.listHistory();
    }

    show() {
        this.editor.mirror.refresh();
        if (this.isNew && this.opening) this.try(this.opening);
        this.isNew = false;
        return () => this.unwatch();
    }

    /** Listing the columns of every view is slow, so it waits until someone types, and has a session of its own. */
    async learnNames() {
        const session = new Session(this.feed.login);
        for (const sql of [ROUTINES, COLUMNS, OWN_COLUMNS]) {
            if (this.editor.schema.size) break;
            for (const [schema, name, column] of (await session.run(sql))[0].rows) {
                const path = shortName(schema, name);
                if (column) this.editor.schema.set(path, [...this.editor.schema.get(path) ?? [], column]);
                else this.editor.routines.push(path);
            }
        }
        session.wire?.close();
        if (this.editor.mirror.hasFocus()) this.editor.suggest();
    }

    /** @param {Record<string, string>} example */
    async try({query, form = "", is_watched: isWatched}) {
        this.editor.mirror.setValue(query);
        this.form = form === "chart" ? "Chart" : "Table";
        if (isWatched === "t") await this.watch();
        else await this.run();
    }

    listHistory() {
        this.earlier.replaceChildren(...["History",
            ...this.history].map(sql => new Option(sql.replace(/\s+/g, " ").slice(0, 80))));
    }

    /** @param {number} age */
    recall(age) {
        this.earlier.selectedIndex = 0;
        if (!(age in this.history)) return;
        this.recalled = age;
        this.editor.mirror.setValue(this.history[age]);
    }

    /**
     * A password is not kept.
     * @param {string} sql
     */
    keep(sql) {
        if (/password/i.test(sql)) return;
        this.history = [sql, ...this.history.filter(old => old !== sql)].slice(0, LONGEST_HISTORY);
        this.recalled = 0;
        remember("history", JSON.stringify(this.history));
        this.listHistory();
    }

    /** @returns {Promise<Answer[]>} Those that it shows. */
    async run() {
        const {sql, start} = this.editor.chosen(), began = performance.now();
        if (this.isRunning || !sql.trim()) return [];
        this.unwatch();
        this.keep(sql);
        this.editor.clearMark();
        this.editor.mirror.closeHint();
        this.isRunning = true;
        this.runner.textContent = "Cancel";
        const results = await this.session.run(sql);
        this.isRunning = false;
        this.runner.textContent = "Run";
        this.note.textContent = `${Math.round(performance.now() - began)} ms` +
            (this.session.isInTransaction ? " · a transaction is open" : "");
        const answers = results.map(result => {
            // The server counts characters, and the editor their halves.
            const position = result.error?.position, before = [...sql].slice(0, (position ?? 0) - 1).join("");
            const answer = new Answer(result, this.form, position ? this.editor.mark(start + before.length) : "");
            answer.onForm = form => {
                this.form = form;
                if (this.watcher) this.follow(sql, answer);
            };
            return answer;
        });
        this.answers.replaceChildren(...answers.map(answer => answer.element));
        for (const answer of answers) answer.draw();
        return answers;
    }

    async watch() {
        const {sql} = this.editor.chosen(), answers = await this.run();
        if (answers.length === 1 && answers[0].result.columns.length) this.follow(sql, answers[0]);
        else if (answers.length) this.note.textContent = "Only a single query can be watched.";
    }

    /** @param {string} sql @param {Answer} answer */
    follow(sql, answer) {
        this.unwatch();
        if (!this.element.isConnected) return;
        const {left, top, width, height} = extentOf(answer.result), canvas = make("canvas", {className: "picture"});
        const picture = answer.form === "Picture" && !left && !top ? new Picture(canvas, width, height) : undefined;
        this.watcher = new Feed(this.feed.login, Infinity);
        this.watcher.watch(sql, result => {
            if (!picture || result.error) answer.update(result);
            else if (!canvas.parentNode) answer.body.replaceChildren(canvas);
        }, 1, picture);
        this.follower.textContent = "Stop";
        this.follower.classList.add("on");
        this.note.textContent = "Watching every tic";
    }

    unwatch() {
        if (this.watcher) this.note.textContent = "";
        this.watcher?.close();
        this.watcher = null;
        this.follower.textContent = "Watch";
        this.follower.classList.remove("on");
    }
}
