// The editor. Each kind of input has its own text and its own history.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--md-code-hl-keyword-color)" },
  { tag: tags.string, color: "var(--md-code-hl-string-color)" },
  { tag: tags.number, color: "var(--md-code-hl-number-color)" },
  { tag: tags.comment, color: "var(--md-code-hl-comment-color)" },
]);

const blame = StateEffect.define();
const blamed = StateField.define({
  create: () => Decoration.none,
  update(marks, change) {
    const effect = change.effects.find((each) => each.is(blame));
    if (!effect) return change.docChanged ? Decoration.none : marks;
    const line = effect.value && change.state.doc.line(Math.min(effect.value, change.state.doc.lines));
    return line ? Decoration.set(Decoration.line({ class: "cm-blamed" }).range(line.from)) : Decoration.none;
  },
  provide: (field) => EditorView.decorations.from(field),
});

// Tab indents only in a line's margin, and elsewhere moves on, so that the keyboard is not trapped.
const inMargin = (command) => (view) => {
  const { from, to } = view.state.selection.main;
  const line = view.state.doc.lineAt(from);
  const isInMargin = line.number > 1 && line.length > 0 && !view.state.sliceDoc(line.from, from).trim();
  return (isInMargin || to > line.to) && command(view);
};

export class Editor {
  names = { problem: [], python: [], methods: [] };
  states = {};

  constructor(parent, { onRun, onChange }) {
    Object.assign(this, { onRun, onChange });
    this.view = new EditorView({ parent });
  }

  complete(kind, context) {
    const word = context.matchBefore(/\w*/);
    const before = context.state.sliceDoc(0, word.from);
    const isText = /String|Comment/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
    const list = /\beo\.$/.test(before) ? "python" : /[^\d\s]\.$|[a-z]\d+\.$/i.test(before) ? "methods" : kind;
    // A short name is likely the reader's own.
    const isWanted = before.endsWith(".") ? list !== kind || kind === "python" : kind === "problem" && word.text.length > 2;
    if (kind === "dice" || isText || !(isWanted || context.explicit)) return null;
    return { from: word.from, options: this.names[list].map((label) => ({ label })), validFor: /^\w*$/ };
  }

  blank(kind, { label, hint, draft }) {
    const code = [
      kind === "python" ? [python(), lineNumbers(), indentOnInput()] : pythonLanguage,
      syntaxHighlighting(COLOURS),
      closeBrackets(),
      keymap.of([...closeBracketsKeymap, { key: "Tab", run: acceptCompletion }]),
      kind === "python" ? keymap.of([{ key: "Tab", run: inMargin(indentMore), shift: inMargin(indentLess) }]) : [],
    ];
    const run = () => (this.onRun(), true);
    return EditorState.create({
      doc: draft,
      extensions: [
        keymap.of(["Mod-Enter", "Ctrl-Enter", "Shift-Enter"].map((key) => ({ key, run }))),
        kind === "dice" ? [] : code,
        keymap.of([...defaultKeymap, ...historyKeymap]),
        autocompletion({ override: [(context) => this.complete(kind, context)], icons: false, selectOnOpen: false }),
        history(),
        bracketMatching(),
        indentUnit.of("    "),
        placeholder(hint),
        blamed,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": "about" }),
        EditorView.updateListener.of((update) => update.docChanged && this.onChange()),
      ],
    });
  }

  turnTo(kind, details) {
    this.states[this.kind] = this.view.state;
    this.kind = kind;
    this.view.setState(this.states[kind] ?? this.blank(kind, details));
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** This can be undone, so an example costs the reader nothing that they typed. */
  set text(text) {
    const insert = this.view.state.toText(text);
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    if (text !== this.text) this.view.dispatch({ changes, selection: { anchor: insert.length }, userEvent: "fill" });
  }

  blame(line) {
    this.view.dispatch({ effects: blame.of(line) });
  }
}
