/** How a call fails. */

export class CallError extends Error {
  /** @param {string} code  @param {string} message  @param {boolean} passing Worth trying again. */
  constructor(code, message, passing) {
    super(message);
    this.code = code;
    this.passing = passing;
  }
}
