/** The sizes of files, in words. */
import { precise } from "../core/format.js";
import { say } from "../core/messages.js";

/** @param {number} bytes */
export const megabytes = (bytes) => say("files.megabytes", { size: precise(bytes / (1 << 20), 4) });
