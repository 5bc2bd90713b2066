/** A `call` that reaches the real operations, in a Python process, with no server or browser. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { CallError } from "../../static/core/errors.js";

const PYTHON = fileURLToPath(new URL("../../.venv/bin/python", import.meta.url));
const ANSWER_EACH_LINE = `
import sys
from backprop_lab.browser import answer
from backprop_lab.operations.operation import Host
host = Host()
for line in sys.stdin:
    print(answer(*line.split(" ", 1), host), flush=True)
`;

export function startPython() {
  const stdio = ["pipe", "pipe", "inherit"];
  const python = spawn(PYTHON, ["-X", "utf8", "-c", ANSWER_EACH_LINE], { stdio });
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  async function call(name, request) {
    python.stdin.write(`${name} ${JSON.stringify(request)}\n`);
    const reply = JSON.parse((await lines.next()).value);
    if (reply.error) throw new CallError(reply.error.code, reply.error.message, false);
    return reply;
  }
  const kill = () => python.kill("SIGKILL") && once(python, "exit");
  return { call, stop: () => python.stdin.end(), kill };
}
