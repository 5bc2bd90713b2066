/** The choices and limits that the server wrote into the page. */
/** @import {Bytes, Settings} from "./types.js" */
import { byId } from "./dom.js";

/**
 * @typedef {{name: string, label: string, about: string}} Choice
 *
 * @typedef {object} DataFacts
 * @property {number | null} classes
 * @property {number | null} most_classes
 * @property {boolean} generated
 * @property {number} inputs
 * @property {number} power The mean of a row's Σx².
 * @property {Settings} network What the page gives it in place of the default network.
 * @property {{points?: Bytes, pixels?: Bytes, levels: number}} thumbnail
 *
 * @typedef {object} Choices
 * @property {(Choice & DataFacts)[]} datasets
 * @property {{name: string, label: string, coordinates: number}[]} features
 * @property {(Choice & {gain: number})[]} activations
 * @property {(Choice & {probabilities: boolean})[]} losses
 * @property {Choice[]} inits
 * @property {Choice[]} optimizers
 * @property {Choice[]} schedules
 * @property {Settings} defaults
 * @property {Record<string, number>} limits
 * @property {string} plotly
 */

/** @type {Choices} */
export const choices = JSON.parse(byId("choices").textContent ?? "");
