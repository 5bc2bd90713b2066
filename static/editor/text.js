/** The text editor, which is CodeMirror. It marks lines, and knows nothing of why. */
/** @import {DecorationSet} from "@codemirror/view" */
/** @import {StateEffectType} from "@codemirror/state" */
import { say } from "../core/messages.js";
import * as cm from "./bundled.js";

/** @typedef {{mark?: string, label?: string, current?: boolean}} LineMark */

const A_DAY_MS = 86_400_000;

/** @type {StateEffectType<Map<number, LineMark>>} */
const setMarks = cm.StateEffect.define();

/** @param {LineMark} mark */
const decoration = ({ mark = "", label = "", current }) =>
  cm.Decoration.line({
    class: current ? "current" : "",
    attributes: { "data-mark": mark, ...(label && { "data-label": label }) },
  });

const marks = cm.StateField.define({
  create: () => /** @type {DecorationSet} */ (cm.Decoration.none),
  update(before, { effects, changes, newDoc }) {
    const given = effects.find((effect) => effect.is(setMarks));
    if (!given) return before.map(changes);
    const lines = [...given.value].filter(([line]) => line >= 1 && line <= newDoc.lines);
    const ranges = lines.map(([line, mark]) => decoration(mark).range(newDoc.line(line).from));
    return cm.Decoration.set(ranges, true);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

/** The classes are those of the source that `show` lists. */
const tokens = cm.tagHighlighter([
  { tag: [cm.tags.keyword, cm.tags.bool], class: "token-keyword" },
  { tag: cm.tags.number, class: "token-number" },
  { tag: cm.tags.string, class: "token-text" },
  { tag: cm.tags.comment, class: "token-comment" },
]);

/** Tab goes on to the next control until the user has typed or clicked here, and again after Escape. */
const tabPassesThrough = cm.EditorView.domEventHandlers({
  focus: (_, view) => view.setTabFocusMode(A_DAY_MS),
  click: (_, view) => view.setTabFocusMode(false),
});

export class TextEditor {
  #view = new cm.EditorView();
  node = this.#view.dom;
  /** By file, so that each keeps its caret and its Undo. @type {Map<string, cm.EditorState>} */
  #states = new Map();
  #name = "";
  #extensions;

  /** @param {{edited: (text: string) => void, run: () => void, pickLine: (line: number) => void}} intents */
  constructor({ edited, run, pickLine }) {
    const runKey = { key: "Mod-Enter", run: () => (run(), true) };
    this.#extensions = [
      cm.pythonLanguage,
      cm.syntaxHighlighting(tokens),
      cm.indentUnit.of("    "),
      cm.indentOnInput(),
      cm.bracketMatching(),
      cm.history(),
      cm.keymap.of([runKey, ...cm.defaultKeymap, ...cm.historyKeymap, cm.indentWithTab]),
      tabPassesThrough,
      cm.placeholder(say("editor.placeholder")),
      cm.lineNumbers({
        domEventHandlers: {
          click: ({ state }, { from }) => (pickLine(state.doc.lineAt(from).number), true),
        },
      }),
      marks,
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({
        "aria-label": say("editor.text"),
        "aria-describedby": "editor-keys",
        tabindex: "0",
      }),
      cm.EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && edited(state.doc.toString()),
      ),
    ];
  }

  /** @param {string} name  @param {string} text */
  open(name, text) {
    if (name === this.#name && text === this.#view.state.doc.toString()) return;
    this.#states.set(this.#name, this.#view.state);
    const known = this.#states.get(name);
    const fresh = () => cm.EditorState.create({ doc: text, extensions: this.#extensions });
    this.#view.setState(known?.doc.toString() === text ? known : fresh());
    this.#name = name;
  }

  /** @param {Map<number, LineMark>} lines */
  mark(lines) {
    this.#view.dispatch({ effects: setMarks.of(lines) });
  }

  /** Only the editor scrolls, and not the page round it. @param {number} line */
  reveal(line) {
    const view = this.#view;
    view.requestMeasure({
      read: () => {
        const { doc } = view.state;
        const { top, bottom } = view.lineBlockAt(doc.line(Math.min(line, doc.lines)).from);
        const { scrollTop, clientHeight } = view.scrollDOM;
        const margin = Math.min(3 * view.defaultLineHeight, clientHeight / 3);
        const seen = top - margin >= scrollTop && bottom + margin <= scrollTop + clientHeight;
        return seen ? scrollTop : (top + bottom - clientHeight) / 2;
      },
      write: (top) => void (view.scrollDOM.scrollTop = top),
    });
  }

  /** Put the caret on a line, whose code `replacement` may replace. @param {number} line  @param {string} [replacement] */
  goTo(line, replacement) {
    const { doc } = this.#view.state;
    const { from: start, to, text } = doc.line(Math.min(line, doc.lines));
    const from = start + text.length - text.trimStart().length;
    const changes = replacement === undefined ? [] : { from, to, insert: replacement };
    this.#view.dispatch({ changes, selection: { anchor: from }, scrollIntoView: true });
    this.reveal(line);
  }

  focus() {
    this.#view.focus();
  }
}
