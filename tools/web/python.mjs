// Runs a module under Pyodide, as `python -m` would. pyodide.py gives the order.

import { pathToFileURL } from "node:url";

const { home, folders, arguments: argv, variables } = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(`${home}/pyodide.mjs`));
const pyodide = await loadPyodide({ env: variables });
// A folder inside another is mounted with it.
for (const folder of folders.filter((one) => !folders.some((other) => one.startsWith(`${other}/`)))) {
  pyodide.mountNodeFS(folder, folder);
}
pyodide.FS.chdir(folders[0]);
process.exitCode = pyodide.runPython(
  `
import runpy, sys, traceback
sys.path[:1], sys.argv = folders[:2], list(argv)
sys.dont_write_bytecode = False
status = 0
try:
    runpy.run_module(argv[0], run_name="__main__", alter_sys=True)
except SystemExit as leaving:
    status = int(leaving.code or 0)
except Exception:
    traceback.print_exc()
    status = 1
status
`,
  { globals: pyodide.toPy({ folders, argv }) },
);
