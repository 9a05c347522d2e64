"""A picture is checked on its own, and takes no part in its step's line."""

import pytest
import sympy as sp
from mutation import altered, with_fields
from sketches import GRIDS, PICTURES, PLAIN, A, B, figure, venn, working
from support import holds, p

import exactodds as eo
from exactodds._derivation.work import derive, drafted
from exactodds._expressions.written import Ratio, compare, minus
from exactodds._notation.exhibits import Backed, Label
from exactodds._notation.phrase import Name
from exactodds._notation.pictures import Branch, Tree
from exactodds._notation.references import Reference
from exactodds._steps.draft import Line
from exactodds._steps.step import pictures_of
from exactodds.errors import DerivationError, InputError

HALF, UNION = Ratio(1, 2), PLAIN["union"]


def fork(first, second, **more):
    return [Branch(Label("a"), first, **more), Branch(Label("b"), second)]


def coin(**more):
    return Tree([], fork(HALF, HALF, **more))


def partly(*chances):
    return venn([A, B], chances, lambda a, b: a)


@pytest.mark.parametrize("name", PICTURES)
def test_a_true_picture_passes(name):
    holds(working(PICTURES[name]), "49/100")


@pytest.mark.parametrize(
    ("picture", "fault"),
    [
        (Tree([], fork(HALF, Ratio(1, 3))), "first branches is shown as 1, but it is 5/6"),
        (Tree([], fork(Ratio(3, 2), Ratio(-1, 2))), "negative"),
        (coin(branches=fork(p, p)), "branches after a"),
        (coin(branches=fork(p, minus(1, p), product=p)), "path a, a is shown as p"),
        (coin(product=compare(HALF, "==", Ratio(2, 5))), "path a is shown as 2/5"),
        (coin(product=compare(HALF, "<", HALF)), "sign other than ="),
        (Tree([], fork(Reference("q", HALF), HALF)), "shown as 1/2, but it is 1/50"),
        (Tree([], fork(Reference("s", HALF), HALF)), "no earlier step defines"),
        (partly(Backed(HALF, Reference("q"))), "shown as 1/2, but it is 1/50"),
        (partly(HALF, HALF, HALF), "more than 1"),
        (partly(HALF, 0, 0, 0), "total of the regions"),
        (with_fields(UNION, shaded=[(True,)]), "no place"),
        (with_fields(GRIDS["total"], within=[(7, 1)]), r"no place \(7, 1\)"),
        (with_fields(PLAIN["joint"], row_totals=[HALF, HALF]), "total of the row 0"),
        (with_fields(PLAIN["joint"], column_totals=[HALF, HALF, 0]), "total of the column 1"),
        (
            with_fields(PLAIN["joint"], cells={(0, 1): HALF}, row_totals=[HALF, 0], column_totals=[HALF, 0, 0]),
            "whole table",
        ),
    ],
)
def test_a_false_picture_is_caught(picture, fault):
    with pytest.raises(DerivationError, match=f"Step 2.*{fault}"):
        working(picture).check()


def test_a_picture_may_show_what_a_later_step_finds():
    assert working(partly(Reference("P", figure("0.49")))).check()
    with pytest.raises(DerivationError, match="Step 2"):
        working(partly(Reference("P", figure("0.48")))).check()


@pytest.mark.parametrize("place", range(3))
def test_a_picture_stands_anywhere_in_a_line(place):
    def derivation(*forms):
        steps = [eo.Step("So", "P", *forms[:place], UNION, *forms[place:]), eo.Step("See", "Q", UNION)]
        return eo.Derivation("T", steps)

    right = derivation("1 - 2/3", "1/3")
    holds(right, "1/3")
    assert r"\boxed{\frac{1}{3}} \approx" in right.latex() and "P = 1 - 2/3 = 1/3 ≈" in str(right)
    with pytest.raises(DerivationError, match="is false"):
        derivation("1 - 2/3", "1/4").check()


def test_a_picture_is_no_value():
    with pytest.raises(InputError, match="needs a value"):
        eo.Derivation("T", [eo.Step("See", None, UNION)])


def test_a_draft_names_the_end_of_its_line():
    def write(draft):
        half = draft.let("So", Name("h"), HALF, UNION)
        draft.conclude(Name("P"), Line("Then", UNION, minus(1, half)), sp.S.Half)

    derivation = drafted("T", sp.S.Half, write)
    holds(derivation, "1/2")
    assert "P = 1 - h = 1 - 1/2 = 1/2" in str(derivation) and derivation.html().count("<svg") == 2


def test_a_picture_after_the_answer_is_not_the_last_line():
    def write(w):
        w._draft.add("So", Name("P"), Ratio(2, 4), UNION)
        w._draft.add("See", None, UNION)

    derivation = derive("T", "1/2", write)
    holds(derivation, "1/2")
    assert [len(pictures_of(step)) for step in derivation.steps] == [1, 1] and "P = 2/4 = 1/2" in str(derivation)


def test_every_number_of_a_picture_is_altered():
    counts = {name: len(list(altered(eo.Step("See", None, PLAIN[name])))) for name in ("screening", "union", "joint")}
    assert counts == {"screening": 6 + 4, "union": 4, "joint": 3 * (5 + 2 + 3)}
