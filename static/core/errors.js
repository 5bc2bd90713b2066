/** How a call fails. */

export class CallError extends Error {
  /** @param {string} code  @param {string} message  @param {boolean} passing Worth trying again. */
  constructor(code, message, passing) {
    super(message);
    this.code = code;
    this.passing = passing;
  }
}

/** Whether asking again would get the same answer. @param {unknown} error  @returns {error is CallError} */
export const isRefusal = (error) => error instanceof CallError && !error.passing;
