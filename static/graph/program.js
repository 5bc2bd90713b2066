/** A program in place of the network: its source beside the graph of what it computed. */
/** @import {GraphStep, ListedFinding, Listing} from "../core/replies.js" */
/** @import {Child} from "../core/dom.js" */
/** @import {Call, Lab} from "../core/types.js" */
import { call } from "../core/call.js";
import { byId, el, loadStyle, withCode } from "../core/dom.js";
import { say } from "../core/messages.js";
import { patiently } from "../core/retry.js";
import { printed } from "../inspect/worked-line.js";
import { SourceView } from "./source.js";
import { Stepper } from "./stepper.js";
import { GraphView } from "./view.js";

await loadStyle(new URL("./program.css", import.meta.url));

/** @param {string} fix  @param {Child} [button] */
export const mendNode = (fix, button) =>
  el("p", { class: "mend" }, el("span", {}, say("graph.mend")), el("code", {}, fix), button);

export class ProgramView {
  /** @type {Listing | null} */
  listing = null;
  #source;
  /** In place of the graph, for a program of which nothing could be drawn. */
  #reason = el("section", { class: "reason card", hidden: true });
  #readouts = el("dl", { class: "program-readouts" });
  #stopWatching = () => {};

  /**
   * @param {Lab} lab  @param {string | null} script One of the lessons', or else the user's file.
   * @param {Pick<SourceView, "node" | "foot" | "open" | "show">} [source] In place of the listing.
   * @param {Call} [ask] The Python that ran the program.
   */
  constructor(lab, script, source, ask = call) {
    this.#source = source ?? new SourceView((step) => this.stepper.goTo(step));
    this.lab = lab;
    this.script = script;
    /** @type {Stepper} */
    this.stepper = new Stepper({
      ask: (look, signal) => {
        const request = { ...look, script, version: this.listing?.version };
        return patiently(lab.store, signal, () => ask("program/step", request, { signal }));
      },
      speed: () => lab.state.speed,
      pausesAt: (step) => step === this.listing?.culprit,
    });
    const heading = el("h2", {}, script ? say("graph.heading_script") : say("graph.heading"));
    this.view = new GraphView(this.stepper, heading, (step) => this.#more(step));
    for (const card of this.view.node.children) card.classList.add("card");
    this.stepper.store.watch(
      ({ look }) => look.step,
      (step) => this.#source.show(step),
    );
  }

  /** Take the network's place, and its buttons. */
  show() {
    const { store } = this.lab;
    this.#stopWatching();
    this.lab.pause();
    byId("program").replaceChildren(this.#source.node, this.view.node, this.#reason);
    byId("transport").append(this.#readouts);
    this.#stopWatching = this.stepper.store.watch(
      ({ playing, look }) => [playing, look.step > 0],
      () => store.set({ program: true, inner: this.stepper.controls }),
    );
    this.#source.show(this.stepper.look.step);
  }

  hide() {
    this.#stopWatching();
    this.stepper.pause();
    this.#readouts.remove();
    if (!this.view.node.isConnected) return;
    byId("program").replaceChildren();
    this.lab.store.set({ program: false, inner: null });
  }

  /** @param {Listing} listing  @param {number} step */
  open(listing, step) {
    this.#source.open(listing, this.script ? "" : say("graph.saving_runs_it"));
    const drawn = listing.steps.length > 0;
    const verdict = drawn && this.script ? [] : this.#verdict(listing);
    this.draw(listing, step, drawn ? verdict : [...verdict, this.mend(listing.findings[0])]);
  }

  /**
   * `report` goes under the source, or in the graph's place if there is none.
   * @param {Listing | null} listing  @param {number} step  @param {(Node | string)[]} report
   */
  draw(listing, step, report) {
    const { steps = [], loss = null } = (this.listing = listing) ?? {};
    const drawn = steps.length > 0;
    [this.#reason.hidden, this.view.node.hidden] = [drawn, !drawn];
    this.#source.foot.replaceChildren(...(drawn ? report : []));
    this.#reason.replaceChildren(...(drawn ? [] : report));
    const readout =
      loss !== null && el("div", {}, el("dt", {}, say("graph.loss")), el("dd", {}, printed(loss)));
    this.#readouts.replaceChildren(readout || "");
    this.stepper.begin(drawn ? Math.min(step, steps.length - 1) : null);
    this.#source.show(this.stepper.look.step);
  }

  /** @param {ListedFinding | undefined} finding */
  mend(finding) {
    return finding?.fix ? mendNode(finding.fix) : "";
  }

  /** @param {Listing} listing */
  #verdict({ verdict, summary, findings, warnings, notes, culprit }) {
    const onclick = () => culprit !== null && this.stepper.goTo(culprit);
    const link =
      culprit !== null && el("button", { class: "chip", onclick }, say("graph.go_to_wrong"));
    /** @param {ListedFinding} finding */
    const placed = ({ place, message }) => say("graph.note_at", { place, message });
    return [
      el("h3", {}, el("span", { "data-verdict": verdict }, say(`graph.verdict_${verdict}`)), link),
      ...[...findings.map(placed), summary]
        .filter(Boolean)
        .map((text) => el("p", {}, ...withCode(text))),
      ...[...notes, ...warnings.map(placed)].map((text) => el("p", { class: "note" }, text)),
    ];
  }

  /** @param {GraphStep} step */
  #more({ step, steps }) {
    const { culprit, findings } = this.listing ?? {};
    if (step === culprit) return [this.mend(findings?.[0])];
    return [step === steps - 1 && el("p", { class: "note" }, say("graph.last_step"))];
  }
}
