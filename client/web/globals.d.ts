// What the pages use that TypeScript 4.8 does not know.
/// <reference path="/usr/share/nodejs/@types/codemirror/index.d.ts" />
/// <reference path="/usr/share/nodejs/@types/codemirror/addon/edit/matchbrackets.d.ts" />
/// <reference path="/usr/share/nodejs/@types/codemirror/addon/hint/show-hint.d.ts" />
/// <reference path="/usr/share/nodejs/@types/codemirror/addon/runmode/runmode.d.ts" />

declare class DecompressionStream {
    constructor(format: "deflate");
    readonly readable: ReadableStream<Uint8Array>;
    readonly writable: WritableStream<Uint8Array>;
}
