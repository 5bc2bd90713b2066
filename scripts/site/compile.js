/** Compiles the modules that a JSON file lists, into that file's folder. */
import { basename, dirname } from "node:path";

import { loadPyodide } from "pyodide";

const [listed] = process.argv.slice(2);
const python = await loadPyodide();
python.mountNodeFS("/compiled", dirname(listed));
python.runPython(`
import json, pathlib, py_compile
source, folder = pathlib.Path("/tmp/source.py"), pathlib.Path("/compiled")
for name, path, content, optimize in json.loads((folder / "${basename(listed)}").read_text()):
    source.write_bytes(bytes.fromhex(content))
    # An unchecked hash spares the import from opening the source.
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(source, folder / name, path, True, optimize, unchecked)
`);
