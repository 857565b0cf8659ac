// Queries whose results the server pushes after each tic, over a connection that mends itself. See docs/feeds.md.
import {Result, Wire, int16, string} from "./wire.js";

/** @typedef {import("./picture.js").Picture} Picture */
/** @typedef {"connecting" | "live" | "lost" | "refused"} State */
/** @typedef {{sql: string, period: number, picture?: Picture, onResult: (result: Result) => void}} Watch */

const END_OF_ROUND = 0, RUN_SLOT = 1, POST_SLOT = 2, SLOT_COUNT = 32;
const RETRY_MS = 1000;
/** The classes of SQLSTATE that trying again does not mend: a bad name, link or key. */
const REFUSALS = /^(22|28|42)/;

/** @param {string} verb @param {number} slot @param {string} sql */
const request = (verb, slot, sql) => [verb.charCodeAt(0), slot, ...string(sql)];

/** Tells its listeners of each "state", and of each "round" of results. */
export class Feed extends EventTarget {
    /** @param {import("./wire.js").Login} login @param {number} patienceMs A longer silence is a lost link. */
    constructor(login, patienceMs) {
        super();
        this.login = login;
        /** @type {State} */
        this.state = "connecting";
        this.reason = "";
        /** @type {Map<number, Watch>} */
        this.watches = new Map();
        /** For each slot, the changes that the server has not confirmed. Until then, its results are an old query's. */
        this.unconfirmed = new Array(SLOT_COUNT).fill(0);
        /** @type {((result: Result) => void)[]} */
        this.awaited = [];
        this.heardAt = 0;
        this.wire = this.connect();
        this.timer = setInterval(() => {
            if (!this.wire.socket.onclose) this.wire = this.connect();
            else if (performance.now() - this.heardAt > patienceMs) this.wire.close();
        }, RETRY_MS);
    }

    connect() {
        // A picture takes a moment to inflate, and all that follows it waits.
        let turn = Promise.resolve();
        this.heardAt = performance.now();
        const wire = new Wire(this.login, (type, message) => {
            this.heardAt = performance.now();
            if (type === "Z") wire.send("Q", string("START FEED"));
            if (type === "W") this.begin();
            if (type === "d") turn = turn.then(() => wire === this.wire ? this.open(message)
                : undefined).catch(reportError);
        }, error => {
            for (const resolve of this.awaited.splice(0)) resolve(Result.failure("the connection was lost"));
            const isRefused = REFUSALS.test(error?.code ?? "");
            if (isRefused) clearInterval(this.timer);
            this.become(isRefused ? "refused" : "lost", error?.message ?? "");
        });
        return wire;
    }

    close() {
        clearInterval(this.timer);
        this.wire.close();
    }

    /** @param {State} state */
    become(state, reason = "") {
        Object.assign(this, {state, reason});
        this.dispatchEvent(new Event("state"));
    }

    begin() {
        this.unconfirmed.fill(0);
        this.state = "live";
        for (const slot of this.watches.keys()) this.tell(slot);
        this.become("live");
    }

    /** @param {number} slot */
    tell(slot) {
        if (this.state !== "live") return;
        const watch = this.watches.get(slot), image = watch?.picture?.image;
        this.unconfirmed[slot]++;
        this.wire.send("d", [...request("W", slot, watch?.sql ?? ""),
            ...[watch?.period ?? 0, image?.width ?? 0, image?.height ?? 0].flatMap(int16)]);
    }

    /** @param {import("./wire.js").Reader} parcel */
    async open(parcel) {
        const slot = parcel.take(1)[0], watch = this.watches.get(slot), result = new Result();
        if (slot === END_OF_ROUND) {
            this.wire.send("d", ["A".charCodeAt(0)]);
            this.dispatchEvent(new Event("round"));
        } else if (parcel.bytes.length === 1) {
            this.unconfirmed[slot]--;
        } else if (!this.unconfirmed[slot]) {
            for (const [type, message] of parcel.messages()) {
                if (type === "P") await watch?.picture?.apply(message);
                else result.add(type, message);
            }
            if (slot === RUN_SLOT) this.awaited.shift()?.(result);
            if (!watch || watch !== this.watches.get(slot)) return;
            if (!result.error) watch.picture?.show();
            watch.onResult(result);
        }
    }

    /**
     * Runs a query in every `period`th tic, and passes on each result that differs from the last. With a picture, its
     * rows are (x, y, rgb) and go there. Returns what stops it.
     * @param {string} sql @param {(result: Result) => void} onResult @param {Picture} [picture]
     */
    watch(sql, onResult, period = 1, picture) {
        let slot = POST_SLOT + 1;
        while (this.watches.has(slot)) slot++;
        const watch = {sql, period, picture, onResult};
        if (slot < SLOT_COUNT) {
            this.watches.set(slot, watch);
            this.tell(slot);
        } else {
            onResult(Result.failure("too many queries are being watched"));
        }
        return () => {
            if (this.watches.get(slot) === watch && this.watches.delete(slot)) this.tell(slot);
        };
    }

    /** @param {string} verb @param {number} slot @param {string} sql @param {(string | number | null)[]} values */
    call(verb, slot, sql, values) {
        if (this.state !== "live") return;
        this.wire.send("d", [...request(verb, slot, sql), ...int16(values.length),
            ...values.flatMap(value => value === null ? [0] : [1, ...string(String(value))])]);
    }

    /** @param {string} sql @param {(string | number | null)[]} values For $1 and so on. @returns {Promise<Result>} */
    async run(sql, ...values) {
        if (this.state !== "live") return Result.failure("there is no connection");
        this.call("R", RUN_SLOT, sql, values);
        return new Promise(resolve => this.awaited.push(resolve));
    }

    /**
     * For this connection, and for all that the login makes from now on.
     * @param {string} name @param {number} value
     */
    set(name, value) {
        this.login.settings[name] = value;
        this.run(`SET ${name} = ${value}`);
    }

    /**
     * For the one statement that is sent often, and needs no answer.
     * @param {string} sql @param {(string | number | null)[]} values
     */
    post(sql, ...values) {
        this.call("Q", POST_SLOT, sql, values);
    }

    /**
     * Calls `listener` at each such event, and returns what stops that.
     * @param {"state" | "round"} name @param {() => void} listener
     */
    on(name, listener) {
        this.addEventListener(name, listener);
        return () => this.removeEventListener(name, listener);
    }
}

/**
 * One function that calls them all.
 * @param {(() => void)[]} stops
 */
export function together(...stops) {
    return () => stops.forEach(stop => stop());
}
