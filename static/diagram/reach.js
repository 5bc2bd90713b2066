/** Asks which cells the pick sees and feeds. That depends on the layers, and on no value. */
/** @import {Replies, Scene, State} from "../core/types.js" */
import { call } from "../core/call.js";
import { CallError } from "../core/errors.js";
import { cellOf } from "../core/shapes.js";
import { keyOf } from "./columns.js";

export class ReachOfPick {
  /** @type {{key: string, abort: AbortController, reply?: Replies["reach"]} | null} */
  #asked = null;

  /** @param {Scene} scene  @param {() => void} arrived */
  constructor(scene, arrived) {
    this.scene = scene;
    this.arrived = arrived;
  }

  /** Undefined until it has come. @param {State} state */
  of({ pick, run }) {
    if (this.#asked?.key === keyOf(pick)) return this.#asked.reply;
    this.#asked?.abort.abort();
    /** @type {{key: string, abort: AbortController, reply?: Replies["reach"]}} */
    const asked = (this.#asked = { key: keyOf(pick), abort: new AbortController() });
    const isPrediction = pick?.kind === "value" && pick.layer >= this.scene.layers.length;
    if (!run || !pick || pick.kind === "loss" || isPrediction) return undefined;
    const array = pick.kind === "param" ? pick.name : pick.layer;
    const { signal } = asked.abort;
    call("reach", { run, array, index: cellOf(this.scene, pick).cell }, { signal }).then(
      (reply) => {
        asked.reply = reply;
        this.arrived();
      },
      (error) => {
        // If the server is away, the panel says so, and the cell itself is still framed.
        if (!signal.aborted && !(error instanceof CallError)) throw error;
      },
    );
    return undefined;
  }
}
