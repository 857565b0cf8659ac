// Rows as a table that follows a changing result in place, and whose cells the owner can edit.
import {make, setText, toast} from "./dom.js";
import {quoteName} from "./wire.js";

/** @typedef {import("./wire.js").Result} Result */
/** @typedef {(result: Result, row: number, column: number, value: string | null) => Promise<void>} Writer */

export const MOST_SHOWN = 500;
const LONGEST_CELL = 2000;

/**
 * Writes a cell back to its table. Without a key, the row is known by all its values.
 * @param {import("./feed.js").Feed} feed @param {string} table Quoted.
 * @param {string[]} key @returns {Writer}
 */
export function writerFor(feed, table, key) {
    return async ({columns, rows}, row, column, value) => {
        const known = columns.map((one, i) => ({...one, value: rows[row][i]}))
            .filter(({name, isBinary}) => key.length ? key.includes(name) : !isBinary);
        const same = known.map(({name}, i) => `${quoteName(name)} IS NOT DISTINCT FROM $${i + 2}`).join(" AND ");
        const {error, tag} = await feed.run(`UPDATE ${table} SET ${quoteName(columns[column].name)} = $1 WHERE ${same}`,
            value, ...known.map(one => one.value));
        if (error || tag === "UPDATE 0") toast(error?.message ?? "That row has changed or gone.");
    };
}

export class Grid {
    /** @param {Writer} [write] @param {boolean} isUpright Shows one row, with a line for each column. */
    constructor(write, isUpright = false) {
        this.write = write;
        this.isUpright = isUpright;
        this.head = make("tr");
        this.body = make("tbody");
        this.element = make("table", {className: write ? "grid editable" : "grid"}, make("thead", {}, this.head),
            this.body);
        /** @type {Result | null} */
        this.result = null;
        this.isEditing = false;
        this.body.onclick = ({target}) => {
            if (target instanceof HTMLTableCellElement && target.tagName === "TD") this.edit(target);
        };
    }

    /** @param {Result} result */
    update(result) {
        const isReshaped = JSON.stringify(result.columns) !== JSON.stringify(this.result?.columns);
        this.result = result;
        if (this.isEditing) return;
        const {columns} = result, rows = result.rows.slice(0, MOST_SHOWN);
        const lines = this.isUpright ? columns.map((_, i) => [rows[0]?.[i] ?? null]) : rows;
        if (isReshaped) {
            this.body.replaceChildren();
            this.head.replaceChildren(...(this.isUpright ? [] : columns)
                .map(({name, isNumber}) => make("th", {className: isNumber ? "number" : ""}, name)));
        }
        while (this.body.rows.length > lines.length) this.body.deleteRow(-1);
        lines.forEach((values, i) => {
            const line = this.body.rows[i] ?? this.body.appendChild(this.isUpright
                ? make("tr", {}, make("th", {}, columns[i].name), make("td"))
                    : make("tr", {}, ...values.map(() => make("td"))));
            values.forEach((value, k) => {
                const cell = line.cells[k + Number(this.isUpright)];
                setText(cell, value?.slice(0, LONGEST_CELL) ?? "NULL");
                cell.classList.toggle("null", value === null);
                cell.classList.toggle("number", this.isUpright || columns[k].isNumber);
            });
        });
    }

    /**
     * The table stands still meanwhile.
     * @param {HTMLTableCellElement} cell
     */
    edit(cell) {
        const {write, result} = this, line = /** @type {HTMLTableRowElement} */ (cell.parentElement).sectionRowIndex;
        const [row, column] = this.isUpright ? [0, line] : [line, cell.cellIndex];
        if (!write || !result?.rows[row] || this.isEditing || result.columns[column].isBinary) return;
        const field = make("input", {value: result.rows[row][column] ?? "NULL", size: 1,
            ariaLabel: result.columns[column].name});
        this.isEditing = true;
        field.onkeydown = event => {
            if (event.key === "Enter") write(result, row, column, field.value === "NULL" ? null : field.value);
            if (event.key === "Enter" || event.key === "Escape") field.blur();
        };
        field.onblur = () => {
            field.onblur = null;
            field.remove();
            this.isEditing = false;
            this.update(this.result ?? result);
        };
        cell.append(field);
        field.focus();
        field.select();
    }
}
