// The playground's controls. Only Run, or its key, sends the input to Python.
import { Editor } from "./editor.js";
import { button, complaint, copy, element, show, typeset } from "./output.js";
import { Python } from "./python.js";

const KINDS = ["problem", "dice", "python"];
const DICE_OPTIONS = ["dialect", "ask", "total"];
const $ = (id) => document.getElementById(id);

const editor = new Editor($("editor"), { onRun: run, onChange: edited });
const python = new Python(JSON.parse($("playground-app").dataset.manifest), (message) => hear[message.type]?.(message));
let task; // while Python is busy: where its messages go, and whether it has complained
let saving;
const drafts = storage((kept) => JSON.parse(kept.getItem("playground"))) ?? {}; // the text of each kind, and the last kind

// The input

function choose(kind) {
  const choice = $(`kind-${kind}`);
  choice.checked = true;
  if (editor.kind) drafts[editor.kind] = editor.text;
  editor.turnTo(kind, { ...choice.dataset, draft: drafts[kind] });
  for (const part of document.querySelectorAll("[data-kind]")) part.hidden = part.dataset.kind !== kind;
}

function moveTo(kind) {
  const { text } = editor;
  if (kind === editor.kind) return;
  choose(kind);
  editor.text = text;
}

function diceOptions() {
  const wanted = editor.kind === "dice" ? DICE_OPTIONS.filter((name) => $(name).value && !$(name).hidden) : [];
  return Object.fromEntries(wanted.map((name) => [name, $(name).value]));
}

function link() {
  const fields = Object.entries({ [editor.kind]: editor.text.toWellFormed(), ...diceOptions() });
  // Chat and mail programs end a link at a bracket or a full stop.
  const escape = (text) => encodeURIComponent(text).replace(/[!'()*.~_-]/g, (c) => `%${c.charCodeAt(0).toString(16)}`);
  return `${location.href.split(/[?#]/)[0]}#${fields.map(([name, value]) => `${name}=${escape(value)}`).join("&")}`;
}

function edited() {
  $("total").hidden = !$("ask").selectedOptions[0].dataset.total;
  clearTimeout(saving);
  saving = setTimeout(save, 400);
}

// So that a reload, or a visit to another page, loses nothing.
function save() {
  drafts[(drafts.kind = editor.kind)] = editor.text;
  history.replaceState(null, "", link());
  storage((kept) => kept.setItem("playground", JSON.stringify(drafts)));
}

// A browser may forbid it.
function storage(use) {
  try {
    return use(sessionStorage);
  } catch {}
}

function fill(fragment) {
  // A plus sign in a typed link is a plus sign.
  const fields = new URLSearchParams(fragment.replaceAll("+", "%2B"));
  const kind = KINDS.find((each) => fields.has(each));
  if (!kind) return false;
  stop();
  choose(kind);
  editor.text = fields.get(kind);
  for (const name of kind === "dice" ? DICE_OPTIONS : []) {
    $(name).value = fields.get(name) ?? "";
    if ($(name).selectedIndex < 0) $(name).selectedIndex = 0;
  }
  edited();
  clear();
  return true;
}

function open() {
  const own = editor.kind === "python" ? editor.text : drafts.python;
  const isFilled = fill(location.hash.slice(1));
  if (isFilled) $("from-link").hidden = editor.kind !== "python" || editor.text === own;
  return isFilled;
}

// Running

function clear() {
  $("output").after($("judging"));
  for (const id of ["output", "verdict", "question"]) $(id).replaceChildren();
  $("judging").hidden = $("from-link").hidden = true;
}

function setTask(next) {
  task = next;
  $("run").ariaDisabled = $("judge").ariaDisabled = Boolean(task);
  $("stop").ariaDisabled = !task;
}

function begin(place, request) {
  setTask({ place });
  if (python.isReady) $("status").textContent = "Working…";
  python.ask(request);
}

function finish(status) {
  setTask(null);
  $("status").textContent = status;
}

function run() {
  if (task) return;
  clear();
  editor.blame(null);
  begin($("output"), { kind: editor.kind, text: editor.text, ...diceOptions() });
}

function judge(event) {
  event.preventDefault();
  if (task) return;
  $("verdict").replaceChildren();
  begin($("verdict"), { answer: $("answer").value, number: Number($("question").value) });
}

function stop() {
  if (!task) return;
  python.stop();
  abandon(element("p", "remark", "Stopped."));
}

// The worker has gone, and with it the values to judge against.
function abandon(notice) {
  $("judging").hidden = true;
  $("output").append(notice);
  finish(python.worker ? "Starting Python…" : "");
}

function complain(...parts) {
  task.hasFailed = true;
  task.place.append(complaint(...parts));
}

function present() {
  const results = [...$("output").querySelectorAll(".result")];
  $("judging").hidden = !task.lastAnswer;
  $("which").hidden = results.length < 2;
  if (task.lastAnswer) results[results.indexOf(task.lastAnswer) + 1]?.before($("judging")); // above any long table
  if ($("output").getBoundingClientRect().top > 0.8 * innerHeight) $("run").scrollIntoView();
}

const hear = {
  ...Object.fromEntries(Object.entries(show).map(([type, put]) => [type, (message) => put($("output"), message)])),
  status: ({ text }) => ($("status").textContent = text),
  progress({ share, text, detail }) {
    $("loading").hidden = false;
    $("progress").value = share;
    $("loaded").textContent = detail;
    if ($("status").textContent !== text) $("status").textContent = text;
  },
  ready({ names }) {
    editor.names = names;
    $("loading").hidden = true;
    $("status").textContent = task ? "Working…" : "Ready.";
  },
  kind: ({ kind }) => ["problem", "dice"].includes(kind) && moveTo(kind),
  question({ title, number }) {
    $("question").append(new Option(title, number));
    task.lastAnswer = $("output").lastElementChild;
  },
  verdict({ html, accepted }) {
    $("verdict").append(element("div", accepted ? "right" : "wrong", typeset(html)));
  },
  python: ({ text }) => complain(element("p", "", text), button("Run it as Python", () => (moveTo("python"), run()))),
  error({ text, line }) {
    complain(element("p", "", String(text)));
    if (editor.kind === "python") editor.blame(line);
  },
  done() {
    if (task.place === $("output")) present();
    finish(task.hasFailed ? "" : "Done.");
  },
  crash({ text }) {
    const cure = "Python broke down, most likely on a problem too large for a browser. Try a smaller one.";
    abandon(complaint(element("p", "", cure), element("p", "remark", String(text))));
  },
  unavailable({ text }) {
    const cure = "Python could not be loaded. Check your connection and press Run. If that fails, try a newer browser.";
    $("loading").hidden = true;
    abandon(complaint(element("p", "", cure), element("p", "remark", text)));
  },
};

for (const kind of KINDS) $(`kind-${kind}`).onchange = () => (choose(kind), edited());
for (const name of DICE_OPTIONS) $(name).oninput = edited;
$("total").addEventListener("keydown", (event) => event.key === "Enter" && run());
$("examples").addEventListener("change", ({ target }) => fill(target.value));
$("editor").addEventListener("input", () => ($("examples").selectedIndex = 0));
$("run").onclick = run;
$("stop").onclick = stop;
$("share").onclick = () => copy(link(), $("share"));
$("judging").onsubmit = judge;
addEventListener("hashchange", open);

const isFromLink = open();
if (!isFromLink && KINDS.includes(drafts.kind)) {
  choose(drafts.kind);
} else if (!isFromLink) {
  $("examples").selectedIndex = 1;
  fill($("examples").value);
  clearTimeout(saving);
}
python.start();
