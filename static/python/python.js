/** Starting Pyodide and asking it, alike in a worker and in Node, where the site is built. */
/** @import {Answer} from "../core/types.js" */

/** @param {(options: object) => Promise<any>} loadPyodide  @param {object} options */
export const startPython = (loadPyodide, options) =>
  loadPyodide({ env: { PYTHONPATH: "/lib/python3.14", PYTHONDONTWRITEBYTECODE: "1" }, ...options });

/**
 * @param {any} door A Python module's `answer`.  @param {object} message  @param {() => boolean} isAborted
 * @returns {Promise<Answer>}
 */
export async function answerOf(door, message, isAborted) {
  const answer = await door(message, isAborted);
  try {
    const [status, body] = answer.toJs();
    return { status, body };
  } finally {
    answer.destroy();
  }
}
