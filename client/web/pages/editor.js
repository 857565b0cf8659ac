// SQL in CodeMirror: an editor with completion, and text in the same colours.
import {make} from "./dom.js";

/** @typedef {Map<string, string[]>} Schema The columns of each table, by the name that a query calls it. */

const MODE = "text/x-pgsql", MOST_HINTS = 60;
const KEYWORDS = ["SELECT", "FROM", "WHERE", "GROUP BY", "ORDER BY", "HAVING", "LIMIT", "JOIN", "LEFT JOIN", "USING",
    "DISTINCT", "INSERT INTO", "VALUES", "UPDATE", "DELETE FROM", "CALL", "EXPLAIN", "ANALYZE", "WITH", "UNION ALL",
    "BETWEEN", "EXISTS", "CREATE", "ALTER", "SYSTEM", "TABLE", "RETURNING", "count", "coalesce", "generate_series"];

/** @param {string} sql */
export function highlighted(sql) {
    const element = make("pre", {className: "code cm-s-default"});
    CodeMirror.runMode(sql, MODE, (text, style) =>
        element.append(style ? make("span", {className: "cm-" + style}, text) : text));
    return element;
}

/**
 * Columns of the tables that the text names, then tables, routines and keywords.
 * @param {CodeMirror.Editor} editor @param {Schema} schema @param {string[]} routines
 */
function complete(editor, schema, routines) {
    const cursor = editor.getCursor(),
        typed = /[\w.]*$/.exec(editor.getLine(cursor.line).slice(0, cursor.ch))?.[0] ?? "";
    const words = new Set(editor.getValue().toLowerCase().match(/[\w.]+/g));
    const columns = [...schema].flatMap(([table, names]) => words.has(table) ? names : []);
    const qualifier = typed.slice(0, typed.lastIndexOf(".") + 1), wanted = typed.toLowerCase();
    const isSchema = qualifier && [...schema.keys()].some(table => table.startsWith(qualifier));
    const names = [...isSchema ? [] : columns.map(name => qualifier + name), ...schema.keys(), ...routines,
        ...KEYWORDS];
    const list = [...new Set(names)].filter(name => name.toLowerCase().startsWith(wanted)).slice(0, MOST_HINTS);
    const isDone = list.some(name => name.toLowerCase() === wanted);
    return {list: isDone ? [] : list, from: CodeMirror.Pos(cursor.line, cursor.ch - typed.length), to: cursor};
}

export class Editor {
    /** @param {HTMLElement} parent @param {Record<string, () => void>} keys */
    constructor(parent, keys) {
        /** @type {Schema} */
        this.schema = new Map();
        /** @type {string[]} */
        this.routines = [];
        /** @type {CodeMirror.Editor} */
        this.mirror = CodeMirror(parent, {
            mode: MODE, lineNumbers: true, lineWrapping: true, matchBrackets: true, viewportMargin: Infinity,
            inputStyle: "textarea", screenReaderLabel: "SQL",
                extraKeys: {...keys, "Ctrl-Space": () => this.suggest(true), "Tab": false},
        });
        this.mirror.on("inputRead", (_, {origin}) => origin === "+input" && this.suggest());
        this.mirror.on("change", () => this.clearMark());
    }

    /** Unasked, only once a name has been begun. */
    suggest(isAsked = false) {
        const {mirror} = this, {line, ch} = mirror.getCursor();
        if (isAsked || /[a-z_][\w.]+$/i.test(mirror.getLine(line).slice(0, ch)))
            mirror.showHint({hint: () => complete(mirror, this.schema, this.routines), completeSingle: false});
    }

    clearMark() {
        for (const mark of this.mirror.getAllMarks()) mark.clear();
    }

    /** What is selected, or else all, and where in the text that starts. */
    chosen() {
        const {mirror} = this;
        return mirror.somethingSelected()
            ? {sql: mirror.getSelection(), start: mirror.indexFromPos(mirror.getCursor("from"))}
            : {sql: mirror.getValue(), start: 0};
    }

    /**
     * Underlines the word at a place in the text, and says where that is.
     * @param {number} index
     */
    mark(index) {
        const text = this.mirror.getValue(), start = Math.min(index, text.trimEnd().length - 1);
        const from = this.mirror.posFromIndex(start), length = /^[\w.]+/.exec(text.slice(start))?.[0].length ?? 1;
        this.mirror.markText(from, this.mirror.posFromIndex(start + length), {className: "fault"});
        return `Line ${from.line + 1}, column ${from.ch + 1}`;
    }
}
