// Runs Python, away from the page so that it can be stopped. It gets its parts from the page, and then requests.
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

const arrivals = {};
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

function arrival(name) {
  arrivals[name] ??= {};
  arrivals[name].promise ??= new Promise((resolve) => (arrivals[name].resolve = resolve));
  return arrivals[name];
}

async function part(name) {
  const data = await arrival(name).promise;
  delete arrivals[name];
  return new Uint8Array(data);
}

async function start() {
  // Pyodide fetches its own files by name, and the page sends them.
  const { fetch } = self;
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(await part(String(url).split("/").pop()), { headers });
  const { loadPyodide } = await script(await part("pyodide.mjs"));
  const pyodide = await loadPyodide({
    indexURL: new URL(".", address).href,
    lockFileContents: new TextDecoder().decode(await part("pyodide-lock.json")),
    createPyodideModule: (await script(await part("pyodide.asm.mjs"))).default,
  });
  self.fetch = fetch;
  send("progress", { share: 0.25 });
  const home = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.runPython(`${boot}\nstart`)(await part("flint.zip"), fetchNow, home);
  pyodide.FS.writeFile(`${home}/packages.zip`, await part("packages.zip"), { canOwn: true });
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
  if (data.part) return arrival(data.name).resolve(data.part);
  clearTimeout(resting);
  try {
    address ??= data.address;
    await (data.address ? start() : serve(data));
    resting = setTimeout(rehearse, REST);
  } catch (error) {
    send("crash", { text: String(error).trim().split("\n").pop() });
  }
};
