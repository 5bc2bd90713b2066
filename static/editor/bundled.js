/** What only the site has. `make site` puts a bundle of this module in its place. */
export { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
export { pythonLanguage } from "@codemirror/lang-python";
export {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
export { tagHighlighter, tags } from "@lezer/highlight";
export * as keyval from "idb-keyval";

import layers from "./examples/layers.py";
import rnn from "./examples/rnn.py";
import sine from "./examples/sine.py";
import softmax from "./examples/softmax.py";

/** Each has one mistake. */
export const EXAMPLES = { sine, softmax, rnn, layers };
