// Bundles the page's scripts, and gathers the licences of the packages in them.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

rmSync("bundled", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { page: "src/page.js", worker: "src/worker.js", graphviz: "@viz-js/viz", style: "src/style.css" },
  outdir: "bundled",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".py": "text" },
  metafile: true,
});

const inputs = [...Object.keys(metafile.inputs), "node_modules/pyodide/"];
const folders = new Set(inputs.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const notices = [...folders].map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version}: ${license}`, ...files.map((file) => readFileSync(`${folder}/${file}`))].join("\n\n");
});
writeFileSync("bundled/licences.txt", notices.join("\n\n\n"));
