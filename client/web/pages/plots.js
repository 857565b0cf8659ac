// A result as a chart, or as a picture.
import {box, make, painterOf, sharpen} from "./dom.js";

/** @typedef {import("./wire.js").Result} Result */
/** @typedef {{name: string, points: number[][]}} Series */

const COLOURS = ["#ff8a3d", "#5cc8ff", "#8bd450", "#d78bff", "#ffd34d", "#ff6b81"];
const MOST_BARS = 60, LONGEST_SIDE = 4096, MARGIN = {left: 64, right: 24, top: 34, bottom: 44};
const brief = new Intl.NumberFormat("en", {notation: "compact", maximumSignificantDigits: 4});

/** @param {number[]} values */
function rangeOf(values) {
    return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** @param {Result} result */
export const isPicture = ({columns}) => columns.slice(0, 3).map(one => one.isNumber && one.name).join() === "x,y,rgb";
/** @param {Result} result */
export const isChart = ({columns}) => columns.some(one => one.isNumber);

/**
 * The box that the pixels fill. It starts at 0 unless some lie before that.
 * @param {Result} result
 */
export function extentOf({rows}) {
    const [[left, right], [top, bottom]] = [0, 1].map(i => rangeOf([0, ...rows.map(row => Number(row[i]) | 0)]));
    return {left, top, width: Math.min(right - left + 1, LONGEST_SIDE),
        height: Math.min(bottom - top + 1, LONGEST_SIDE)};
}

/** @param {Result} result */
export function drawPicture(result) {
    const {left, top, width, height} = extentOf(result), image = new ImageData(width, height);
    for (const row of result.rows) {
        const [x, y, rgb] = row.map(value => Number(value) | 0);
        if (x - left < width && y - top < height && !row.slice(0, 3).includes(null))
            image.data.set([rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255, 255], 4 * ((y - top) * width + x - left));
    }
    const canvas = make("canvas", {className: "picture", width, height});
    painterOf(canvas).putImageData(image, 0, 0);
    return canvas;
}

/**
 * A bar for the first number of each row, named by the first text.
 * @param {Result} result
 */
function drawBars({columns, rows}) {
    const label = columns.findIndex(one => !one.isNumber), amount = columns.findIndex(one => one.isNumber);
    const shown = rows.slice(0, MOST_BARS), most = rangeOf(shown.map(row => Math.abs(Number(row[amount]))))[1] || 1;
    return box("bars", ...shown.flatMap(row => {
        const bar = box(Number(row[amount]) < 0 ? "bar negative" : "bar");
        bar.style.width = `${100 * Math.abs(Number(row[amount])) / most}%`;
        return [make("span", {}, row[label] ?? "NULL"), box("", bar),
            make("span", {className: "number"}, row[amount] ?? "NULL")];
    }));
}

/**
 * Round numbers that cover the values, and where a value lies between them, from 0 to 1.
 * @param {number[]} values
 */
function scaleOf(values) {
    const [least, most] = rangeOf(values), span = most - least || Math.abs(most) || 1;
    const unit = 10 ** Math.floor(Math.log10(span / 5)),
        step = unit * ([1, 2, 5].find(n => span / unit / n <= 6) ?? 10);
    const first = Math.floor(least / step), count = Math.max(Math.ceil(most / step) - first, 1) || 1;
    return {
        marks: Array.from({length: Math.min(count, 12) + 1}, (_, i) => (first + i) * step),
        place: (/** @type {number} */ value) => (value / step - first) / count,
    };
}

/**
 * Points in order are joined.
 * @param {HTMLCanvasElement} canvas @param {string} across @param {Series[]} series
 */
function plot(canvas, across, series) {
    const painter = sharpen(canvas), all = series.flatMap(one => one.points);
    const [xs, ys] = [0, 1].map(axis => scaleOf(all.map(point => point[axis])));
    const width = canvas.clientWidth - MARGIN.left - MARGIN.right,
        height = canvas.clientHeight - MARGIN.top - MARGIN.bottom;
    const at = (/** @type {number[]} */ [x, y]) =>
        [MARGIN.left + xs.place(x) * width, MARGIN.top + (1 - ys.place(y)) * height];
    Object.assign(painter, {font: "12px system-ui", textBaseline: "middle", textAlign: "right", lineWidth: 2});
    for (const mark of ys.marks) {
        painter.fillStyle = "#2b2a31";
        painter.fillRect(MARGIN.left, at([0, mark])[1], width, 1);
        painter.fillStyle = "#9d99a6";
        painter.fillText(brief.format(mark), MARGIN.left - 8, at([0, mark])[1]);
    }
    painter.textAlign = "center";
    for (const mark of xs.marks) painter.fillText(brief.format(mark), at([mark, 0])[0], MARGIN.top + height + 14);
    painter.fillText(across, MARGIN.left + width / 2, MARGIN.top + height + 32);
    painter.textAlign = "left";
    let legend = MARGIN.left;
    series.forEach(({name, points}, i) => {
        painter.fillStyle = painter.strokeStyle = COLOURS[i % COLOURS.length];
        painter.fillText(name, legend, 14);
        legend += painter.measureText(name).width + 18;
        const isLine = points.length > 1 && points.every(([x], k) => !k || x > points[k - 1][0]);
        painter.beginPath();
        for (const [x, y] of points.map(at)) {
            if (isLine) painter.lineTo(x, y);
            else painter.fillRect(x - 2, y - 2, 4, 4);
        }
        painter.stroke();
    });
}

/**
 * Bars if the rows have names, and otherwise the other numbers against the first. One row that is being watched is
 * drawn against time.
 * @param {HTMLElement} parent @param {Result} result @param {import("./wire.js").Row[]} past Seconds, then that row.
 */
export function drawChart(parent, result, past) {
    const isHistory = past.length > 1;
    if (!isHistory && result.columns.some(one => !one.isNumber)) {
        parent.replaceChildren(drawBars(result));
        return;
    }
    const isLone = result.columns.length === 1;
    const columns = isHistory || isLone ? [{name: isHistory ? "seconds" : "row", isNumber: true}, ...result.columns]
        : result.columns;
    const rows = isHistory ? past : isLone ? result.rows.map((row, i) => [String(i + 1), ...row]) : result.rows;
    const canvas = parent.querySelector("canvas.chart") ?? make("canvas", {className: "chart"});
    if (!canvas.parentNode) parent.replaceChildren(canvas);
    plot(/** @type {HTMLCanvasElement} */ (canvas), columns[0].name,
        columns.flatMap(({name, isNumber}, i) => i && isNumber
        ? [{name, points: rows.map(row => [row[0], row[i]].map(n => Number(n ?? NaN))).filter(point =>
            point.every(isFinite))}] : []));
}
