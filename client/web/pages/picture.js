// A picture that the server keeps up to date by sending what has changed. docs/feeds.md has the format.
import {painterOf} from "./dom.js";

const BLOCK_PIXELS = 16, VERSIONS = 8, MARK_OLD = 1, MARK_NEW = MARK_OLD + VERSIONS;

/** @param {Uint8Array} packed */
async function inflate(packed) {
    const stream = new DecompressionStream("deflate"), writer = stream.writable.getWriter();
    writer.write(packed);
    writer.close();
    const reader = stream.readable.getReader(), pieces = [];
    for (let piece; (piece = (await reader.read()).value);) pieces.push(piece);
    const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    let at = 0;
    for (const piece of pieces) {
        whole.set(piece, at);
        at += piece.length;
    }
    return whole;
}

export class Picture {
    /** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
    constructor(canvas, width, height) {
        this.canvas = canvas;
        this.image = new ImageData(width, height);
        /** For each block, the versions that the server can ask for again. */
        this.versions = new Uint8Array(4 * VERSIONS * BLOCK_PIXELS * Math.ceil(width * height / BLOCK_PIXELS));
    }

    /** @param {import("./wire.js").Reader} message */
    async apply(message) {
        const width = message.int16(), height = message.int16(), colours = message.int16();
        const plain = await inflate(message.take()), {versions} = this, shown = this.image.data;
        const blocks = Math.ceil(width * height / BLOCK_PIXELS), palette = plain.length - 3 * colours;
        const size = 4 * BLOCK_PIXELS;
        for (let block = 0, next = blocks; block < blocks; block++) {
            if (!plain[block]) continue;
            const kept = size * (VERSIONS * block + (plain[block] - MARK_OLD) % VERSIONS);
            for (let at = kept; plain[block] >= MARK_NEW && at < kept + size; at += 4) {
                const from = colours ? palette + 3 * plain[next] : next;
                next += colours ? 1 : 3;
                versions[at] = plain[from];
                versions[at + 1] = plain[from + 1];
                versions[at + 2] = plain[from + 2];
                versions[at + 3] = 255;
            }
            for (let i = 0; i < size; i++) shown[size * block + i] = versions[kept + i];
        }
    }

    show() {
        const {width, height} = this.image;
        if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, {width, height});
        painterOf(this.canvas).putImageData(this.image, 0, 0);
    }
}
