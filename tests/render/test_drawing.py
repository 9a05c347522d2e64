"""Pictures in the working, in every output."""

import itertools
import json
import math
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from screens import BROWSER
from sketches import AWKWARD, GRIDS, LONG, PICTURES, PLAIN, A, B, C, working
from support import NASTY, ODD

from exactodds._notation.exhibits import Label
from exactodds._notation.pictures import Venn
from exactodds._notation.printer import label_text


def svg_of(picture):
    (svg,) = re.findall(r"<svg.*</svg>", working(picture).html())
    return ElementTree.fromstring(svg)


def texts(svg):
    return ["".join(text.itertext()) for text in svg.iter("text")]


def points(element):
    return [tuple(map(float, point.split(","))) for point in element.get("points").split()]


def is_inside(x, y, polygon):
    sides = itertools.pairwise(points(polygon))
    return sum((b < y) != (d < y) and a + (c - a) * (y - b) / (d - b) < x for (a, b), (c, d) in sides) % 2 == 1


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_plain_svg_with_a_text_alternative(name):
    svg = svg_of(PICTURES[name])
    assert {part.tag for part in svg.iter()} <= {"svg", "g", "text", "tspan", "polyline", "polygon", "circle"}
    assert {part.get(paint) for part in svg.iter() for paint in ("fill", "stroke")} == {None, "none", "currentColor"}
    assert svg.get("role") == "img" and svg.get("aria-label").startswith("A ")


def test_a_picture_follows_its_line():
    derivation = working(PLAIN["screening"])
    assert re.search(r"0\.98.*</math></div>\n<div[^>]*><svg.*</svg></div>\n</li>", derivation._repr_html_())
    assert re.search(r"0\.98\n\\\]\n\\\[.*\\begin\{picture\}.*Lastly", derivation.latex(), re.DOTALL)


def test_a_tree_shows_figures_for_names_and_marks_its_paths():
    svg = svg_of(PLAIN["screening"])
    assert {"0.02", "0.98", "not ill", "0.2548"} <= set(texts(svg)) and not {"q", "r"} & set(texts(svg))
    assert sum("stroke-width" in line.attrib for line in svg.iter("polyline")) == 4
    assert "Marked: ill (0.02), then positive (0.98): 0.0196. ill (0.02), then not" in svg.get("aria-label")


@pytest.mark.parametrize("names", [[A, B], [A, B, C]])
def test_any_set_of_regions_is_shaded_and_each_chance_is_in_its_own(names):
    every = list(itertools.product((True, False), repeat=len(names)))
    for chosen in list(itertools.product((True, False), repeat=len(every)))[:-1]:
        shaded = list(itertools.compress(every, chosen))
        svg = svg_of(Venn(names, {region: place for place, region in enumerate(every)}, shaded))
        circles = [[float(circle.get(key)) for key in ("cx", "cy", "r")] for circle in svg.iter("circle")]
        spots = [(int(t.text), float(t.get("x")), float(t.get("y"))) for t in svg.iter("text") if t.text]
        assert len(spots) == len(every)
        for place, x, y in spots:
            assert tuple(math.dist((x, y), centre) < radius for *centre, radius in circles) == every[place]
            assert is_inside(x, y, svg.find(".//polygon")) == chosen[place]


def test_a_grid_shades_the_event_and_greys_what_the_condition_rules_out():
    svg = svg_of(GRIDS["given"])
    area, cells = svg.find(".//polygon"), list(svg.iter("text"))
    shaded = [cell.text for cell in cells if is_inside(float(cell.get("x")), float(cell.get("y")), area)]
    greyed = [int(cell.text) for cell in cells if cell.get("opacity")]
    assert shaded == ["9", "10", "11", "12"] and len(greyed) == 26 and max(greyed) == 8


def test_labels_stay_text():
    shown = texts(svg_of(AWKWARD["hostile tree"]))
    assert {NASTY, *(label_text(Label(odd)) for odd in ODD)} <= set(shown) and LONG in " ".join(shown)
    derivation = working(*AWKWARD.values())
    for output in (derivation.html(), derivation.markdown()):
        assert "<b>" not in output and "\x1b" not in output
    assert "$x_1$" not in derivation.latex() + derivation.markdown()


def test_text_markdown_and_json_leave_out_what_must_be_drawn():
    bare, pictured = working(), working(PLAIN["screening"], PLAIN["union"], GRIDS["total"])
    assert (str(bare), bare.markdown(), bare.json()) == (str(pictured), pictured.markdown(), pictured.json())


def test_a_two_way_table_is_in_every_output_once():
    derivation = working(PLAIN["joint"])
    table = [
        "X \\ Y │    1     2     3 │ Total",
        "──────┼──────────────────┼──────",
        "0     │ 1/12  2/12     0 │  3/12",
        "1     │ 3/12  2/12  4/12 │  9/12",
        "──────┼──────────────────┼──────",
        "Total │ 4/12  4/12  4/12 │     1",
    ]
    step = json.loads(derivation.json())["steps"][1]
    assert step["text"][1].splitlines() == table and "\n     ".join(table) in str(derivation)
    assert step["latex"][1].startswith(r"\begin{array}{c|ccc|c}") and derivation.markdown().count(r"\hline") == 2
    assert "<mtable" not in derivation.html() and "{array}" not in derivation.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_needs_only_amsmath_and_fits_a_narrow_page(tmp_path):
    source = working(*PICTURES.values()).latex(standalone=True)
    source = re.sub(r"\\usepackage\[.*\]\{geometry\}", "", source)
    assert re.findall(r"\\usepackage.*", source) == [r"\usepackage{amsmath}"]
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-draftmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, check=False)
    log = (tmp_path / "all.log").read_text(encoding="latin-1")
    assert done.returncode == 0, log[-1500:]
    assert re.findall(r"Overfull.*|.*Warning.*", log) == []


# The ink of each text, as the browser sets it, against the other texts, the lines and the picture's edge.
COLLISIONS = """svg => {
    const texts = [...svg.querySelectorAll("text")].map(text => {
        const {x, width} = text.getBBox(), y = +text.getAttribute("y");
        return {name: text.textContent, left: x, right: x + width, top: y - 11, bottom: y + 2};
    });
    const {width, height} = svg.viewBox.baseVal;
    const spots = [...svg.querySelectorAll("polyline, circle")].flatMap(line => Array.from(
        {length: line.getTotalLength() / 6}, (_, step) => line.getPointAtLength(6 * step)));
    return texts.filter(a => a.left < 0 || a.top < 0 || a.right > width || a.bottom > height
        || texts.some(b => a != b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        || spots.some(({x, y}) => a.left < x && x < a.right && a.top < y && y < a.bottom)).map(a => a.name);
}"""


@pytest.mark.skipif(not BROWSER, reason="needs Chromium")
def test_nothing_collides_in_a_browser_and_a_phone_needs_no_scrolling():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(viewport={"width": 390, "height": 800})
        page.set_content(working(*PICTURES.values()).html(standalone=True))
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        pictures = dict(zip(PICTURES, page.locator("svg").all(), strict=True))
        assert all(pictures[name].bounding_box()["width"] <= 390 - 2 * 16 for name in PLAIN | GRIDS)
        page.set_viewport_size({"width": 1000, "height": 800})
        assert {name: found for name, svg in pictures.items() if (found := svg.evaluate(COLLISIONS))} == {}
