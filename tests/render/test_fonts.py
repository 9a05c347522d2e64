"""Users' characters in LaTeX."""

import pytest
from typesetting import compiled, has_tex

import exactodds as eo

ACCENTED = (
    "x̄ p̂ Erdős, Wałęsa, Nguyễn Phương Thảo, İğış, Ștefan, Māori, Þórður, Đorđe, «ça» x⁴ 10⁻³ X₁ ⅓ A∩B′ √2 €5 20° ①"
)
JAPANESE = "1～6の目のサイコロを２個投げる。「赤」ｶﾞ"


def document(text):
    return eo.Derivation(text, [eo.Step(text, "p", "1/6")]).latex(standalone=True)


@pytest.mark.skipif(not has_tex(), reason="needs pdflatex")
def test_accents_and_signs_print_as_themselves(tmp_path):
    assert "U+" not in document(ACCENTED)
    assert compiled(document(ACCENTED), tmp_path).faults == []


@pytest.mark.skipif(not has_tex("c70min.fd"), reason="needs a Japanese font")
def test_japanese_prints_and_the_rest_shows_its_code_point(tmp_path):
    printed = compiled(document(f"{JAPANESE} 😀 한"), tmp_path)
    assert printed.faults == [] and all(part in printed.text for part in ("サイコロを", "ガ", "U+1F600", "U+D55C"))


@pytest.mark.skipif(not has_tex(), reason="needs pdflatex")
def test_japanese_compiles_with_no_font_for_it(tmp_path):
    printed = compiled(document(JAPANESE * 9).replace("c70min.fd", "absent.fd"), tmp_path)
    assert printed.faults == [] and "No Japanese font" in printed.log
