/** A `call` that reaches the real operations, in a Python process, with no server or browser. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { callThrough } from "../../static/core/call.js";

const PYTHON = fileURLToPath(new URL("../../.venv/bin/python", import.meta.url));
const ANSWER_EACH_LINE = `
import asyncio, json, sys, types
from backprop_lab.browser import answer
loop = asyncio.Runner()  # The scheduler's timers outlast a request.
for line in sys.stdin:
    message = types.SimpleNamespace(**json.loads(line), language="en", data=None)
    status, body = loop.run(answer(message, lambda: False))
    print(status, body.hex(), flush=True)
`;

export function startPython() {
  const stdio = ["pipe", "pipe", "inherit"];
  const python = spawn(PYTHON, ["-X", "utf8", "-c", ANSWER_EACH_LINE], { stdio });
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  async function send(message) {
    python.stdin.write(`${JSON.stringify(message)}\n`);
    const [status, body] = (await lines.next()).value.split(" ");
    return { status: Number(status), body: new Uint8Array(Buffer.from(body, "hex")) };
  }
  const kill = () => python.kill("SIGKILL") && once(python, "exit");
  return { call: callThrough({ send }), stop: () => python.stdin.end(), kill };
}
