/** The site's Your code page: an editor, and all that `check` and `show` make of its text. */
/** @import {Remark} from "../core/replies.js" */
/** @import {Lab} from "../core/types.js" */
/** @import {Found} from "../tables/folder.js" */
import { byId, el, loadStyle, setText } from "../core/dom.js";
import { say } from "../core/messages.js";
import { attempt } from "../files/attempt.js";
import { ProgramView, mendNode } from "../graph/program.js";
import { Drafts } from "./drafts.js";
import { pastedFile, textIn } from "./files.js";
import { addFiles, droppedFiles, pickedFiles } from "./incoming.js";
import { lendModel, openInLab } from "./model.js";
import { EditorPane } from "./pane.js";
import { startPython } from "./python.js";
import { Report } from "./report.js";
import { Session } from "./session.js";
import { examples, tool } from "./toolbar.js";

await loadStyle(new URL("./editor.css", import.meta.url));

class EditorPage {
  drafts = new Drafts();
  session = new Session(startPython, (key) => this.drafts.data(key));
  #status = el("p", { class: "status", role: "status" });
  #body = el("div", { class: "findings" });
  #report = el("div", { class: "report" }, this.#status, this.#body);
  #shown = new AbortController();

  /** @param {Lab} lab */
  constructor(lab) {
    const { drafts, session } = this;
    this.lab = lab;
    /** @type {EditorPane} */
    this.pane = new EditorPane(lab, drafts, session, {
      run: () => this.#run(),
      add: (found) => this.#add(async () => found),
      goToStep: (step) => this.program.stepper.goTo(step),
    });
    /** @type {ProgramView} */
    this.program = new ProgramView(lab, null, this.pane, session.call);
    this.program.mend = () => this.#mend(session.store.state.checked?.findings[0]);
    this.words = new Report({
      goTo: (remark) => this.#goTo(remark),
      mend: (remark) => (this.#isInWorking(remark) ? "" : this.#mend(remark)),
      openModel: () => openInLab(lab, session),
    });
    lendModel(session);
    drafts.store.watch(
      ({ visit }) => visit,
      () => session.clear(),
    );
    session.store.watch(
      ({ listing }) => listing,
      (listing) => this.program.draw(listing, listing?.culprit ?? 0, [this.#report]),
    );
    session.store.watch(
      (result) => result,
      () => this.#draw(),
    );
    drafts.store.watch(
      ({ draft }) => draft,
      () => this.#drawCurrency(),
    );
  }

  show() {
    this.program.show();
    this.#drawCurrency();
    this.#shown.abort();
    this.#takeFiles((this.#shown = new AbortController()).signal);
    this.session.prepare();
  }

  hide() {
    this.#shown.abort();
    this.program.hide();
    this.#drawCurrency();
  }

  /** @param {File[]} files */
  open(files) {
    this.#add(async () => pickedFiles(files));
  }

  #run() {
    const { draft } = this.drafts;
    if (textIn(draft, draft.main)?.trim()) return this.session.run(draft);
    return this.lab.store.set({ notice: { text: say("editor.nothing_to_run") } });
  }

  /** @param {() => Promise<Found[]>} find */
  #add(find) {
    const { lab, drafts, session } = this;
    const decode = (/** @type {File} */ file) => session.decode(file);
    return attempt(lab, "", async () => {
      const found = await find();
      if (found.length) lab.store.set({ notice: { text: await addFiles(drafts, found, decode) } });
    });
  }

  /** On any other page, what is dropped or pasted is taken for a table. @param {AbortSignal} signal */
  #takeFiles(signal) {
    const options = { capture: true, signal };
    for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
      /** @param {DragEvent} event */
      const take = (event) => {
        const { dataTransfer: dropped } = event;
        if (!dropped?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        this.pane.node.classList.toggle("dropping", type === "dragover");
        if (type === "drop") this.#add(() => droppedFiles(dropped));
      };
      addEventListener(type, take, options);
    }
    /** @param {ClipboardEvent} event */
    const paste = (event) => {
      const { target, clipboardData: pasted } = event;
      const [files, text] = [pickedFiles(pasted?.files ?? null), pasted?.getData("text/plain")];
      const typed =
        event.defaultPrevented || (target instanceof Element && target.closest("input"));
      if (files.length && !text) this.#add(async () => files);
      else if (text && !typed) this.drafts.begin(pastedFile(text));
    };
    document.addEventListener("paste", paste, { signal });
  }

  /** @param {Remark} remark */
  #goTo(remark) {
    const { listing, checked } = this.session.store.state;
    const line = this.pane.goTo(remark);
    const culprit = remark === checked?.findings[0] && !this.pane.edited && listing?.culprit;
    if (culprit) this.program.stepper.goTo(culprit);
    else if (!this.pane.stepTo(line)) this.pane.text.focus();
  }

  /** The first wrong line's mend stands under that line's working. @param {Remark} remark */
  #isInWorking(remark) {
    const { listing, checked } = this.session.store.state;
    return !!listing?.culprit && remark === checked?.findings[0];
  }

  /** @param {Remark} [remark] */
  #mend(remark) {
    if (!remark?.fix) return "";
    const { pane, lab } = this;
    const apply = () => {
      const text = say("editor.line_has_changed");
      if (!pane.isUntouched(remark)) return lab.store.set({ notice: { text } });
      pane.goTo(remark, remark.fix ?? "");
      pane.text.focus();
    };
    return mendNode(remark.fix, tool("apply", apply, "chip"));
  }

  #welcome() {
    const buttons = examples.map(({ label, program }) => {
      const onclick = () => {
        this.drafts.begin(program);
        this.pane.text.focus();
      };
      return el("button", { onclick }, label);
    });
    return [
      el("h3", {}, say("editor.welcome_title")),
      el("p", {}, say("editor.welcome")),
      el("p", {}, say("editor.welcome_examples")),
      el("div", { class: "examples" }, ...buttons),
      el("p", { class: "note" }, say("editor.welcome_private")),
    ];
  }

  #draw() {
    const result = this.session.store.state;
    const nodes = result.ran ? this.words.nodes(result) : this.#welcome();
    this.#body.replaceChildren(...el("div", {}, ...nodes).childNodes);
    this.pane.show(this.program.stepper.look.step);
    this.#drawCurrency();
  }

  /** A result must not pass for that of a text that has been edited since. */
  #drawCurrency() {
    const { pane, program } = this;
    const [{ doing, listing }, edited] = [this.session.store.state, pane.edited];
    const state = doing ?? (edited ? "edited" : "");
    setText(this.#status, state && say(`editor.status_${state}`));
    this.#report.dataset.state = state;
    byId("program").classList.toggle("edited", edited && pane.node.isConnected);
    program.view.node.inert = edited;
    if (edited) program.stepper.pause();
    const still = pane.node.isConnected && (edited || !listing?.steps.length);
    byId("stepping").inert = byId("playing").inert = still;
    // An edit is told from within the editor's own update, which can't start another.
    queueMicrotask(() => pane.mark());
  }
}

/** @param {Lab} lab */
export const openPage = (lab) => new EditorPage(lab);
