// PostgreSQL's protocol, in a WebSocket.

/** @typedef {{role: string, password: string, settings: Record<string, number>}} Login Its connections share it. */
/** @typedef {{code: string, message: string, hint: string, position: number}} Report */
/** @typedef {{name: string, isNumber: boolean, isBinary: boolean}} Column */
/** @typedef {(string | null)[]} Row */

const PROTOCOL_3 = 3 << 16, CANCEL_REQUEST = 80877102;
const NUMBER_TYPES = [20, 21, 23, 700, 701, 1700];
const MOST_ROWS = 300000, LONGEST_PREVIEW = 64;
const encoder = new TextEncoder(), decoder = new TextDecoder();

/** @param {number} value */
export const int16 = value => [value >> 8 & 255, value & 255];
/** @param {number} value */
const int32 = value => [...int16(value >> 16), ...int16(value)];
/** @param {string} text */
export const string = text => [...encoder.encode(text.replaceAll("\0", "")), 0];
/** @param {string} name */
export const quoteName = name => `"${name.replaceAll('"', '""')}"`;
/** @param {string} text */
export const quoteText = text => `'${text.replaceAll("'", "''")}'`;

/** Takes a message apart. */
export class Reader {
    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.bytes = bytes;
        this.at = 0;
    }

    int16() {
        return this.bytes[this.at++] << 8 | this.bytes[this.at++];
    }

    int32() {
        return this.int16() << 16 | this.int16();
    }

    take(length = this.bytes.length - this.at) {
        return this.bytes.subarray(this.at, this.at += length);
    }

    string() {
        return decoder.decode(this.take(this.bytes.indexOf(0, this.at) + 1 - this.at)).slice(0, -1);
    }

    /**
     * The messages that are whole.
     * @returns {Generator<[string, Reader]>}
     */
    *messages() {
        while (this.at + 5 <= this.bytes.length) {
            const type = String.fromCharCode(this.bytes[this.at++]), length = this.int32() - 4;
            if (this.at + length > this.bytes.length) {
                this.at -= 5;
                return;
            }
            yield [type, new Reader(this.take(length))];
        }
    }

    /** @returns {Report} */
    report() {
        /** @type {Record<string, string>} */
        const fields = {};
        for (let field; (field = this.string());) fields[field[0]] = field.slice(1);
        return {code: fields.C, message: fields.M, hint: fields.H ?? "", position: Number(fields.P ?? 0)};
    }
}

/** What one statement gave. */
export class Result {
    constructor() {
        /** @type {Column[]} */
        this.columns = [];
        /**
         * The first MOST_ROWS.
         * @type {Row[]}
         */
        this.rows = [];
        this.count = 0;
        this.tag = "";
        /** @type {Report | null} */
        this.error = null;
        /** @type {Report[]} */
        this.notices = [];
        /** The last value that came as bytes. */
        this.bytes = new Uint8Array();
    }

    /** @param {string} message */
    static failure(message) {
        return Object.assign(new Result(), {error: {code: "08006", message, hint: "", position: 0}});
    }

    /** @param {string} type @param {Reader} message */
    add(type, message) {
        if (type === "T") this.columns = Array.from({length: message.int16()}, () => Result.readColumn(message));
        if (type === "D" && this.count++ < MOST_ROWS) this.addRow(message);
        if (type === "C") this.tag = message.string();
        if (type === "E") this.error = message.report();
        if (type === "N" && this.notices.length < MOST_ROWS) this.notices.push(message.report());
    }

    /** @param {Reader} message @returns {Column} */
    static readColumn(message) {
        const name = message.string();
        message.take(6);
        const isNumber = NUMBER_TYPES.includes(message.int32());
        message.take(6);
        return {name, isNumber, isBinary: message.int16() === 1};
    }

    /** @param {Reader} message */
    addRow(message) {
        message.int16();
        this.rows.push(this.columns.map(column => {
            const length = message.int32();
            if (length < 0) return null;
            if (!column.isBinary) return decoder.decode(message.take(length));
            this.bytes = message.take(length);
            const digits = Array.from(this.bytes.subarray(0, LONGEST_PREVIEW), n => n.toString(16).padStart(2, "0"));
            return "\\x" + digits.join("") + (length > LONGEST_PREVIEW ? "…" : "");
        }));
    }

    /** The rows by their columns' names, with NULL as the empty text. */
    records() {
        return this.rows.map(row => Object.fromEntries(row.map((value, i) => [this.columns[i].name, value ?? ""])));
    }
}

function openSocket() {
    const socket = new WebSocket(location.origin.replace("http", "ws") + "/wire");
    socket.binaryType = "arraybuffer";
    return socket;
}

/** One connection, from its login to its end. */
export class Wire {
    /**
     * @param {Login} login
     * @param {(type: string, message: Reader) => void} onMessage Gets all that follows the login, from its "Z" on.
     * @param {(lastError: Report | null) => void} onClose
     */
    constructor(login, onMessage, onClose) {
        this.onMessage = onMessage;
        this.onClose = onClose;
        this.isReady = false;
        /** @type {Report | null} */
        this.lastError = null;
        /** @type {number[]} */
        this.cancelKey = [];
        this.unread = new Uint8Array();
        this.socket = openSocket();
        this.socket.onopen = () => {
            const parameters = [["user", login.role], ...Object.entries(login.settings)];
            this.send("", [...int32(PROTOCOL_3), ...parameters.flat().flatMap(word => string(String(word))), 0]);
            this.send("p", string(login.password));
        };
        this.socket.onmessage = event => this.receive(new Uint8Array(event.data));
        this.socket.onclose = () => this.close();
    }

    /** @param {string} type @param {number[]} body */
    send(type, body) {
        if (this.socket.readyState !== WebSocket.OPEN) return;
        this.socket.send(new Uint8Array([...encoder.encode(type), ...int32(body.length + 4), ...body]));
    }

    /** @param {Uint8Array} piece */
    receive(piece) {
        const reader = new Reader(new Uint8Array(this.unread.length + piece.length));
        reader.bytes.set(this.unread);
        reader.bytes.set(piece, this.unread.length);
        for (const [type, message] of reader.messages()) {
            this.lastError = type === "E" ? new Reader(message.bytes).report() : null;
            if (type === "K") this.cancelKey = [...message.take()];
            this.isReady ||= type === "Z";
            if (this.isReady) this.onMessage(type, message);
        }
        this.unread = reader.take();
    }

    /** Stops the running statement, by way of another connection. */
    cancel() {
        const socket = openSocket();
        socket.onopen = () => socket.send(new Uint8Array([...int32(16), ...int32(CANCEL_REQUEST), ...this.cancelKey]));
    }

    /** Does not wait for a peer that may be gone. */
    close() {
        if (!this.socket.onclose) return;
        this.socket.onclose = this.socket.onmessage = null;
        this.socket.close();
        this.onClose(this.lastError);
    }
}

/** A session that runs one script at a time. It connects when it is needed. */
export class Session {
    /** @param {Login} login */
    constructor(login) {
        this.login = login;
        /** @type {Wire | null} */
        this.wire = null;
        this.isInTransaction = false;
        this.settings = {...login.settings};
    }

    /**
     * A result for each statement, up to the first that fails.
     * @param {string} sql @returns {Promise<Result[]>}
     */
    async run(sql) {
        for (const [name, value] of Object.entries(this.login.settings)) {
            if (this.settings[name] === value || this.isInTransaction) continue;
            await this.ask(`SET ${name} = ${this.settings[name] = value}`);
        }
        return this.ask(sql);
    }

    /** @param {string} sql @returns {Promise<Result[]>} */
    ask(sql) {
        return new Promise(resolve => {
            const results = [new Result()];
            let isSent = false;
            /** @param {string} type @param {Reader} message */
            const onMessage = (type, message) => {
                if (type === "Z" && !isSent) {
                    isSent = true;
                    this.wire?.send("Q", string(sql));
                } else if (type === "Z") {
                    this.isInTransaction = message.bytes[0] !== "I".charCodeAt(0);
                    resolve(results.slice(0, -1));
                } else if (type === "G") {
                    this.wire?.send("f", string("a page has no standard input"));
                } else if (type === "d") {
                    results[results.length - 1].columns = [{name: "line", isNumber: false, isBinary: false}];
                    results[results.length - 1].add("D", new Reader(
                        new Uint8Array([...int16(1), ...int32(message.bytes.length - 1), ...message.bytes])));
                } else {
                    results[results.length - 1].add(type, message);
                    if (type === "C" || type === "E") results.push(new Result());
                }
            };
            /** @param {Report | null} error */
            const onClose = error => {
                this.wire = null;
                this.isInTransaction = false;
                resolve([Result.failure(error?.message ?? "the connection to the server was lost")]);
            };
            this.wire = Object.assign(this.wire ?? new Wire(this.login, onMessage, onClose), {onMessage, onClose});
            if (this.wire.isReady) onMessage("Z", new Reader(new Uint8Array()));
        });
    }
}
