/** Fetching the site's own files, in a worker. */

/** @param {string} path */
export const inSite = (path) => new URL(`../../${path}`, import.meta.url).href;

/** @param {string} path */
async function responseTo(path) {
  const response = await fetch(inSite(path));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** Files that are fetched together, and share one measure of progress. */
export class Downloads {
  #fetched = 0;

  /** @param {number} total Their bytes.  @param {(share: number) => void} report */
  constructor(total, report) {
    this.total = total;
    this.report = report;
  }

  /** @param {string} path */
  static async json(path) {
    return (await responseTo(path)).json();
  }

  /** @param {string} path */
  async bytes(path) {
    const counter = new TransformStream({
      transform: (chunk, stream) => {
        this.#fetched += chunk.length;
        this.report(this.#fetched / this.total);
        stream.enqueue(chunk);
      },
    });
    const { body } = await responseTo(path);
    return new Uint8Array(await new Response(body?.pipeThrough(counter)).arrayBuffer());
  }
}

/** The worker for users' code takes it out of the globals. */
const { XMLHttpRequest } = globalThis;

/** For Python, which can't wait for a promise in the middle of an import. @param {string} path */
export function bytesAtOnce(path) {
  const request = new XMLHttpRequest();
  request.open("GET", inSite(path), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${path}: ${request.status}`);
  return new Uint8Array(request.response);
}
