// Compiles the Python in a zip file with the browser's own version: compile.js SOURCE.zip HOME TARGET.zip [lean]
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [source, home, target, lean = ""] = process.argv.slice(2);
// Lean code has no docstrings and no columns for tracebacks, which are a third of its size. -OO would drop assertions.
const pyodide = await loadPyodide({ env: lean ? { PYTHONNODEBUGRANGES: "1" } : {} });
pyodide.FS.writeFile("source.zip", readFileSync(source));
pyodide.globals.set("home", home);
pyodide.globals.set("lean", lean);
pyodide.runPython(`
import ast, importlib.util, marshal, warnings, zipfile

warnings.simplefilter("ignore")
header = importlib.util.MAGIC_NUMBER + bytes([1]) + bytes(11)  # never compared with its source
with zipfile.ZipFile("source.zip") as source, zipfile.ZipFile("target.zip", "w") as target:
    for name in source.namelist():
        data = source.read(name)
        if name.endswith(".py"):
            tree = ast.parse(data)
            for node in ast.walk(tree) if lean else ():
                if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node, False):
                    node.body[0].value.value = ""
            name, data = name + "c", header + marshal.dumps(compile(tree, f"{home}/{name}", "exec"))
        target.writestr(name, data)
`);
writeFileSync(target, pyodide.FS.readFile("target.zip"));
