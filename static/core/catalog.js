/** The choices and limits that the server wrote into the page. */
import { byId } from "./dom.js";

/** @typedef {{name: string, label: string, about: string}} Choice */
/**
 * @type {{
 *   datasets: {name: string, about: string, classes: number | null, most_classes: number | null,
 *     generated: boolean}[],
 *   features: {name: string, label: string, coordinates: number}[],
 *   activations: Choice[], losses: Choice[], inits: Choice[], optimizers: Choice[],
 *   schedules: Choice[], limits: Record<string, number>, plotly: string,
 * }}
 */
export const catalog = JSON.parse(byId("catalog").textContent ?? "");
