import js from "@eslint/js";
import imports from "eslint-plugin-import-x";
import globals from "globals";

const SENTENCE = String(/\b[A-Z][a-z']+ [a-z]|[a-z]{2} [a-z]+[.?!]$/);

export default [
  { ignores: [".venv*/", "build/", "site/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["static/**/*.js"],
    plugins: { "import-x": imports },
    rules: {
      "import-x/no-cycle": "error",
      "no-restricted-globals": [
        "error",
        ...["fetch", "XMLHttpRequest"].map((name) => ({ name, message: "Use call." })),
      ],
      "no-restricted-properties": [
        "error",
        { property: "scrollIntoView", message: "It scrolls an embedding page. Use bringIntoView." },
      ],
      "no-restricted-syntax": [
        "error",
        ...[`Literal[value=${SENTENCE}]`, `TemplateElement[value.raw=${SENTENCE}]`].map((text) => ({
          selector: `${text}:not(ThrowStatement > NewExpression[callee.name=Error] *)`,
          message: "Put the sentence in the catalogue, and use say.",
        })),
      ],
    },
  },
  {
    files: ["static/core/*.js"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ group: ["../*"], message: "The core uses no part of the page." }] },
      ],
    },
  },
  {
    files: ["static/core/http-door.js", "static/python/*.js", "static/site/offline-cache.js"],
    rules: { "no-restricted-globals": "off" },
  },
  { files: ["tests/**", "scripts/**"], languageOptions: { globals: globals.node } },
];
