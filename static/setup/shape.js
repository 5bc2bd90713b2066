/** The network's shape, as the sidebar reads it. No DOM. */
/** @import {Form} from "./form.js" */

/** @param {unknown[]} items */
export const allAlike = (items) => new Set(items).size <= 1;

/** The sizes of the run's layers, inputs first. @param {Form} form  @returns {number[]} */
export const sizesOf = ({ ends, now }) => [ends.inputs, ...now["net.hidden"], ends.outputs];
