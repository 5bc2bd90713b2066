/**
 * What the server sends about lessons. Its HTML is made from Markdown, with all markup escaped.
 *
 * @typedef {object} Listed
 * @property {string} name
 * @property {boolean} own Whether it is from the teacher's folder.
 * @property {string} [title]
 * @property {string} [summary]
 * @property {number} [steps]
 * @property {string} [problem]
 *
 * @typedef {{update: number, cursor: number}} Point
 *
 * @typedef {object} Opened
 * @property {string} lesson
 * @property {string[]} titles
 * @property {import("../core/types.js").Run} run At update 0.
 * @property {import("../core/types.js").Curves} curves
 * @property {import("../core/types.js").Settings} asked
 * @property {import("../core/types.js").Change[]} changes
 * @property {Point} start
 * @property {Point} goal
 * @property {import("../core/types.js").Pick | null} pick
 * @property {string} tab
 * @property {string} text
 * @property {string} question
 * @property {string} hint
 * @property {string[]} choices
 * @property {string[]} numbers
 *
 * @typedef {object} Found
 * @property {number} update
 * @property {boolean[]} choices
 * @property {string[]} answers
 * @property {("right" | "sign" | "wrong")[]} marks
 * @property {{says: string, holds: boolean}[]} claims
 * @property {string} why
 */
export {};
