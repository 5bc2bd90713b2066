/** The sizes of files, in words. */
import { precise } from "../core/format.js";

/** @param {number} bytes */
export const megabytes = (bytes) => `${precise(bytes / (1 << 20), 4)} MB`;

/** @param {string} subject  @param {number} size  @param {number} most */
export const overLimit = (subject, size, most) =>
  `${subject} is ${megabytes(size)}, and the limit is ${megabytes(most)}.`;
