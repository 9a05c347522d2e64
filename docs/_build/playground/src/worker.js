// Runs Python, away from the page so that it can be stopped. It gets its files from the page, and then requests.
import boot from "./boot.py";

const SIGALRM = 14;
const TICK = 250; // milliseconds
const REST = 50;
// Each loads a part that the first problem of its kind would wait for.
const REHEARSALS = [
  ["problem", 'A, B = events("A B", {"A": "1%", "B | A": "1/2", "B | not A": 0.1}); P(A, given=B)'],
  ["problem", "Continuous.normal(0, sd=1).at_least(1)"],
  ["problem", 'arrangements("AAB").count()'],
  ["dice", "2d4kh1"],
  ["python", "import random\neo.exact(lambda: random.randint(0, 1)).mean()"],
  ["problem", "mosteller-4"],
];

let playground, rehearsal, graphviz, address, resting;

const send = (type, fields) => postMessage({ type, ...fields });
const script = (data) => import(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));

// An import cannot wait for a promise.
function fetchNow(name) {
  send("status", { text: "Loading NumPy, which this problem needs…" });
  const request = new XMLHttpRequest();
  request.open("GET", address.replace("NAME", name), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name} could not be loaded from this site.`);
  return new Uint8Array(request.response);
}

// Python reads this as it runs. The signal lets it end an integral that takes too long.
function ticker() {
  let due = 0;
  return {
    get 0() {
      if (Date.now() < due) return 0;
      due = Date.now() + TICK;
      return SIGALRM;
    },
    set 0(_) {},
  };
}

async function start(files) {
  const bytes = async (name) => new Uint8Array(await files[name].arrayBuffer());
  const [{ loadPyodide }, runtime] = await Promise.all([files["pyodide.mjs"], files["pyodide.asm.mjs"]].map(script));
  // Pyodide fetches its own files by name, and the page has them already.
  self.fetch = async (url) => {
    const name = String(url).split("/").pop();
    return new Response(files[name], { headers: { "Content-Type": "application/wasm" } });
  };
  const pyodide = await loadPyodide({
    indexURL: new URL(".", address).href,
    lockFileContents: await files["pyodide-lock.json"].text(),
    createPyodideModule: runtime.default,
  });
  send("progress", { share: 0.2 });
  const home = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.FS.writeFile(`${home}/packages.zip`, await bytes("packages.zip"));
  pyodide.runPython(`${boot}\nstart`)(await bytes("flint.zip"), fetchNow, home);
  send("progress", { share: 0.6 });
  const { Playground, completions } = pyodide.pyimport("exactodds._site.playground");
  const draw = (dot) => graphviz.renderString(dot, { format: "svg" });
  playground = Playground((message) => postMessage(JSON.parse(message)), draw);
  rehearsal = Playground(() => {}, draw);
  pyodide.setInterruptBuffer(ticker());
  send("ready", { names: JSON.parse(completions()) });
}

async function serve(request) {
  if (request.kind === "python" && request.text.includes("diagram")) {
    graphviz ??= await (await import(address.replace("NAME", "graphviz.js"))).instance();
  }
  playground.serve(JSON.stringify(request));
  send("done");
}

function rehearse() {
  const [kind, text] = REHEARSALS.shift() ?? [];
  if (!kind) return;
  rehearsal.serve(JSON.stringify({ kind, text }));
  resting = setTimeout(rehearse, REST);
}

onmessage = async ({ data }) => {
  clearTimeout(resting);
  try {
    address ??= data.address;
    await (data.files ? start(data.files) : serve(data));
    resting = setTimeout(rehearse, REST);
  } catch (error) {
    send("crash", { text: String(error).trim().split("\n").pop() });
  }
};
