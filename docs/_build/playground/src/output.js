// Puts the worker's messages on the page. The reader's Python could forge one, so their HTML is sanitised.
import DOMPurify from "dompurify";

const SAFE = {
  RETURN_DOM_FRAGMENT: true,
  FORBID_TAGS: ["style", "form", "input", "button", "textarea", "select", "a", "img", "image"],
  FORBID_ATTR: ["id", "name"],
};

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className && { className });
  made.append(...children);
  return made;
}

export function button(label, onclick) {
  return Object.assign(element("button", "md-button", label), { type: "button", onclick });
}

export const typeset = (html) => DOMPurify.sanitize(html, SAFE);

export function complaint(...parts) {
  return Object.assign(element("div", "complaint", ...parts), { role: "alert" });
}

/** Without a clipboard, as on a plain http host, the text is shown ready to be copied. */
export async function copy(text, source) {
  source.dataset.label ??= source.textContent;
  try {
    await navigator.clipboard.writeText(text);
    source.textContent = "Copied";
    setTimeout(() => (source.textContent = source.dataset.label), 1500);
  } catch {
    document.querySelector(".to-copy")?.remove();
    const box = Object.assign(element("textarea", "to-copy", text), { readOnly: true, ariaLabel: "Text to copy" });
    source.parentElement.after(box);
    box.focus();
    box.select();
  }
}

export const show = {
  text(output, { text }) {
    if (!output.lastElementChild?.matches("pre")) output.append(element("pre", "output", element("code")));
    output.lastElementChild.firstElementChild.append(String(text));
  },
  note(output, { text }) {
    output.append(element("p", "remark", String(text)));
  },
  picture(output, { title, html }) {
    output.append(element("div", "chart", element("p", "title", String(title)), typeset(html)));
  },
  result(output, { html, latex, checked }) {
    const copier = button("Copy as LaTeX", () => copy(latex, copier));
    copier.ariaLive = "polite";
    const tools = element("p", "controls", ...(checked ? [element("span", "checked", "✓ Checked")] : []), copier);
    output.append(element("div", "result", typeset(html), tools));
  },
};
