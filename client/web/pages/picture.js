// A picture that the server keeps up to date by sending what has changed. docs/feeds.md has the format.
import {painterOf} from "./dom.js";

const BLOCK_PIXELS = 16;

/** @param {Uint8Array} packed */
async function inflate(packed) {
    const stream = new DecompressionStream("deflate"), writer = stream.writable.getWriter();
    writer.write(packed);
    writer.close();
    return new Uint8Array(await new Response(stream.readable).arrayBuffer());
}

export class Picture {
    /** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
    constructor(canvas, width, height) {
        this.canvas = canvas;
        this.image = new ImageData(width, height);
        this.clear();
    }

    clear() {
        this.image.data.forEach((_, i, bytes) => bytes[i] = i % 4 === 3 ? 255 : 0);
    }

    /** @param {import("./wire.js").Reader} message */
    async apply(message) {
        const width = message.int16(), height = message.int16(), colours = message.int16();
        const plain = await inflate(message.take()), bytes = this.image.data;
        const blocks = Math.ceil(width * height / BLOCK_PIXELS), palette = plain.length - 3 * colours;
        let next = Math.ceil(blocks / 8);
        for (let block = 0; block < blocks; block++) {
            if (!(plain[block >> 3] >> (block & 7) & 1)) continue;
            for (let at = 4 * BLOCK_PIXELS * block, end = at + 4 * BLOCK_PIXELS; at < end; at += 4) {
                const from = colours ? palette + 3 * plain[next] : next;
                next += colours ? 1 : 3;
                bytes[at] = plain[from];
                bytes[at + 1] = plain[from + 1];
                bytes[at + 2] = plain[from + 2];
            }
        }
    }

    show() {
        const {width, height} = this.image;
        if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, {width, height});
        painterOf(this.canvas).putImageData(this.image, 0, 0);
    }
}
