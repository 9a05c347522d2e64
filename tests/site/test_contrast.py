"""Text stands out from what is behind it by 4.5 to 1, in both schemes."""

import pytest

# Between them: code, doctests, folds, tables, trees, shaded pictures, plots and the reference.
SAMPLES = ["course/variables/", "roulette/", "api/"]

FAINT = """root => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true}), known = new Map();
    const rgba = (colour, opacity = 1) => {
        if (!known.has(colour)) {
            pen.clearRect(0, 0, 1, 1), pen.fillStyle = colour, pen.fillRect(0, 0, 1, 1);
            known.set(colour, [...pen.getImageData(0, 0, 1, 1).data].map(part => part / 255));
        }
        const [r, g, b, a] = known.get(colour);
        return [r, g, b].map(part => part * a * opacity).concat(a * opacity);
    };
    const over = (top, under) => top.map((part, i) => part + under[i] * (1 - top[3]));
    const paint = (part, style = getComputedStyle(part)) =>
        rgba(style.fill.replaceAll("currentcolor", style.color), style.fillOpacity);
    // What the eye gets from a colour on an element: each ancestor adds its background, and may fade the whole.
    const layers = new Map();
    const seen = (colour, part) => {
        for (; part; part = part.parentElement) {
            if (!layers.has(part)) {
                const style = getComputedStyle(part);
                layers.set(part, [rgba(style.backgroundColor), Number(style.opacity)]);
            }
            const [background, opacity] = layers.get(part);
            colour = over(colour, background).map(each => each * opacity);
        }
        return over(colour, [1, 1, 1, 1]);
    };
    const light = colour => 0.05 + [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) =>
        sum + weight * (colour[i] <= 0.04045 ? colour[i] / 12.92 : ((colour[i] + 0.055) / 1.055) ** 2.4), 0);
    // In a picture, text may lie on shading.
    const shading = part => {
        const {x, y, width, height} = part.getBBox(), middle = new DOMPoint(x + width / 2, y + height / 2);
        const shapes = [...part.parentElement.querySelectorAll("polygon")].filter(each => each.isPointInFill(middle));
        return shapes.reduce((under, shape) => over(paint(shape), under), [0, 0, 0, 0]);
    };
    const faint = {};
    for (const part of [root, ...root.querySelectorAll(":not(math *)")]) {
        const own = [...part.childNodes].filter(node => node.nodeType == Node.TEXT_NODE).map(node => node.data);
        const isWhole = part.matches("math, svg [id^=text_] > g");  // a formula, or a plot's label in outlines
        const words = part.placeholder || (isWhole ? part.textContent.trim() || "label" : own.join("").trim());
        if (!words || !part.checkVisibility({opacityProperty: true, visibilityProperty: true})) continue;
        const isDrawn = part instanceof SVGElement, under = isDrawn ? shading(part) : [0, 0, 0, 0];
        const styles = [null, ...part.placeholder ? ["::placeholder"] : []].map(at => getComputedStyle(part, at));
        for (const ink of styles.map(style => isDrawn ? paint(part) : rgba(style.color)).filter(ink => ink[3])) {
            const lights = [seen(over(ink, under), part), seen(under, isDrawn ? part.parentElement : part)].map(light);
            const ratio = Math.max(...lights) / Math.min(...lights);
            const kind = each => [each.localName, ...each.classList].join(".");
            const name = `${kind(part.parentElement)} ${kind(part)}`;
            if (ratio < 4.5) faint[name] = `${ratio.toFixed(2)}: ${words.slice(0, 30)}`;
        }
    }
    return faint;
}"""

# Marks one of each kind of thing that changes under the pointer.
POINTED = """() => {
    const kind = part => [part.parentElement, part, part.firstElementChild].map(e => [e?.localName, e?.className]) + "";
    const parts = [...document.querySelectorAll("a, summary, label, .md-search__form, h2, tbody tr")]
        .filter(part => part.checkVisibility());
    new Map(parts.map(part => [kind(part), part])).forEach(part => part.dataset.pointed = "");
}"""


def in_both_schemes(page, script):
    faint = {}
    for scheme in ("default", "slate"):
        page.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
        faint |= {f"{scheme}: {kind}": found for kind, found in page.evaluate(script).items()}
    return faint


def faint_text(page):
    """At rest, and then with one of each kind of link under the pointer and in focus."""
    at_rest = in_both_schemes(page, f"({FAINT})(document.body)")
    page.evaluate(POINTED)
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument", {"depth": 0})["root"]["nodeId"]
    for node in tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "[data-pointed]"})["nodeIds"]:
        tools.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": ["hover", "focus"]})
    each = f"Object.assign({{}}, ...[...document.querySelectorAll('[data-pointed]')].map({FAINT}))"
    pointed = in_both_schemes(page, each)
    tools.detach()
    return at_rest | {f"{kind}:hover": found for kind, found in pointed.items()}


def visit(browser, address):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.goto(address)
    page.add_style_tag(content="*, ::placeholder { transition: none !important; animation: none !important }")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    return page


@pytest.mark.parametrize("name", SAMPLES)
def test_a_page_is_clear(browser, address, name):
    with visit(browser, address + name) as page:
        assert faint_text(page) == {}


def test_the_playground_is_clear(browser, address):
    with visit(browser, address + "playground/#python=print(1,'a')%20%23%20note") as page:
        # A button that is out of use may be faint.
        page.evaluate("document.getElementById('stop')?.remove(); document.getElementById('run')?.focus()")
        assert faint_text(page) == {}


def test_the_search_and_the_drawer_are_clear(browser, address):
    with visit(browser, address) as page:
        page.locator(".md-search__input").click()
        assert in_both_schemes(page, f"({FAINT})(document.querySelector('header'))") == {}
        page.keyboard.type("roulette")
        page.wait_for_selector(".md-search-result__more")
        assert faint_text(page) == {}
        page.set_viewport_size({"width": 390, "height": 800})
        assert faint_text(page) == {}


def test_every_colour_for_text_is_clear_and_a_pale_one_is_caught(browser, address):
    """Not every kind of token is on a sample page, and the playground makes buttons of the primary colour."""
    tokens = "number special function constant keyword string name operator punctuation comment generic variable"
    inks = [*(f"code-hl-{token}-color" for token in tokens.split()), "typeset-a-color", "default-fg-color--light"]
    pairs = [(ink, "code-bg-color") for ink in inks] + [("primary-bg-color", "primary-fg-color")]
    pairs += [("accent-bg-color", "accent-fg-color"), ("default-fg-color--lighter", "default-bg-color")]
    lines = [f'<p class="{a}" style="color: var(--md-{a}); background: var(--md-{b})">Text</p>' for a, b in pairs]
    with visit(browser, address) as page:
        page.evaluate("lines => document.querySelector('article').innerHTML = lines.join('')", lines)
        faint = in_both_schemes(page, f"({FAINT})(document.querySelector('article'))")
    assert [kind.rpartition(".")[2] for kind in faint] == ["default-fg-color--lighter"] * 2
