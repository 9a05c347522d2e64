import json
from fractions import Fraction as F

import openpyxl
import pytest
from support import holds, p, run

import exactodds as eo
from exactodds.errors import InputError

MATRIX = ",rain,nice,snow\nrain,0.5,0.25,0.25\nnice,0.5,0,0.5\nsnow,0.25,0.25,0.5\n"
LIST = "from,to,probability\n1,2,1/3\n1,0,2/3\n2,3,1/3\n2,1,2/3\n"


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "chain.csv").write_bytes(text.encode(encoding))
    return tmp_path / "chain.csv"


@pytest.mark.parametrize(
    "text",
    [
        MATRIX,
        "state" + MATRIX,
        MATRIX[1:],
        MATRIX.replace(",", ";").replace(".", ","),
        MATRIX.replace(",", "\t").replace("0.25", "25%").replace("\t0\t", "\t\t"),
        "Oz, the weather\n\n" + MATRIX.replace(",rain,nice,snow", ", RAIN ,Nice,Snow").replace("\n", "\r\n,,,\r\n"),
        "a,b,c,d\n" + MATRIX,
        "\n".join("," + line for line in MATRIX.splitlines()),
        ",snow,rain,nice\nrain,1/4,1/2,1/4\nnice,1/2,1/2,-\nsnow,1/2,1/4,1/4\n",
    ],
)
def test_a_matrix_however_it_is_saved(tmp_path, text):
    chain = eo.MarkovChain.from_csv(saved(tmp_path, text))
    assert dict(chain.stationary().items()) == {"rain": F(2, 5), "nice": F(1, 5), "snow": F(2, 5)}


@pytest.mark.parametrize(
    "text",
    [
        LIST,
        LIST.partition("\n")[2],
        "Ruin\n" + LIST.replace("from,to,probability", "From , TO,Chance,note").replace(",", ";"),
        "p,to,from\n1/6,2,1\n1/6,2,1\n2/3,0,1\n1/3,3,2\n2/3,1,2\n",
        ",0,1,2,3\n1,2/3,0,1/3,0\n2,0,2/3,0,1/3\n3\n",
    ],
)
def test_a_list_however_it_is_saved(tmp_path, text):
    holds(eo.MarkovChain.from_csv(saved(tmp_path, text), start=1).probability(3), F(1, 7))


@pytest.mark.parametrize("corner", ["", "state", "from/to"])
def test_two_states_are_a_matrix_and_not_a_list(tmp_path, corner):
    chain = eo.MarkovChain.from_csv(saved(tmp_path, f"{corner},a,b\na,1-p,p\nb,1,0\n"))
    holds(chain.stationary().probability("b"), p / (1 + p))


def test_a_workbook_gives_its_stored_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in (["from", "to", "probability"], [1, 2, 1 / 3], [1, 0, 2 / 3]):
        book.active.append(row)
    book.active["C2"].number_format = "0.0"
    book.save(tmp_path / "chain.xlsx")
    holds(eo.MarkovChain.from_csv(tmp_path / "chain.xlsx", start="1").probability(2), F(1, 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LIST.replace("1,0,2/3", "1,0,1/2"), "Line 2: .* from '1' sum to 5/6"),
        (LIST.replace("1/3", "03-Jan"), "Line 2: .*date.* Line 4: .*date"),
        (LIST.replace("1/3", "0,5", 1), "Line 2: .*split"),
        (LIST.replace("1/3", "-1/3", 1), "Line 2: .*negative"),
        (LIST + "3,4\n", "Line 6: .*a from, a to and a probability"),
        ("from,to,probability\nrain,sun,1\nsun,Rain,1\n", "Line 3: .*one way"),
        (",a,b\na,0.9,0.5\nb,0.1,0.5\n", "transpose"),
        (MATRIX.replace("\nsnow", "\nsnwo"), "Line 4: .*no column"),
        (MATRIX.replace("\nsnow", "\nrain"), "two rows"),
        ("0.5,0.5,0\n0.2,0.3,0.5\n0,0,1\n", "holds no chain"),
        ("0,1,0\n0,0,1\n1,0,0\n", "holds no chain|sum to"),
        ("from,to,probability\n", "no moves"),
        ("", "holds no chain"),
    ],
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        eo.MarkovChain.from_csv(saved(tmp_path, text))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Cannot open"):
        eo.MarkovChain.from_csv(tmp_path / "none.csv")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (MATRIX, [], {"rain": "2/5", "nice": "1/5", "snow": "2/5"}),
        (LIST, [], {"Ends at 0": "6/7", "Ends at 3": "1/7", "Mean moves to the end": "12/7"}),
        (LIST, ["--start", "2"], {"Ends at 0": "4/7", "Ends at 3": "3/7", "Mean moves to the end": "15/7"}),
        (
            "s,a,1/3\ns,w,2/3\na,b,1\nb,a,1\n",
            [],
            {"Settles among a and b": "1/3", "Ends at w": "2/3", "Mean moves to the end": "oo"},
        ),
        (LIST, ["--after", "1"], {"0": "2/3", "2": "1/3"}),
        (LIST, ["--reach", "3"], "1/7"),
        (LIST, ["--length"], "12/7"),
        (MATRIX, ["--share", "nice"], "1/5"),
    ],
)
def test_the_command_answers_what_fits(tmp_path, text, options, expected):
    record = json.loads(run("chain", str(saved(tmp_path, text)), *options, "--format", "json").stdout)
    assert (record.get("value") or {row["key"]: row["value"] for row in record["rows"]}) == expected


@pytest.mark.parametrize(
    ("encoding", "labels"), [("cp932", ("A賞", "B賞")), ("cp1252", ("€10", "€20")), ("cp1252", ("café", "thé"))]
)
def test_a_code_page_is_guessed_and_named(tmp_path, caplog, encoding, labels):
    path = saved(tmp_path, "from,to,probability\r\n{0},{1},1/2\r\n{0},{0},1/2\r\n".format(*labels), encoding)
    assert eo.MarkovChain.from_csv(path).states == labels and f"read as {encoding}" in caplog.text


def test_a_named_encoding_overrides_the_guess(tmp_path, caplog):
    path = saved(tmp_path, "from,to,probability\nsłońce,deszcz,1\n", "cp1250")
    assert eo.MarkovChain.from_csv(path, encoding="cp1250").states == ("słońce", "deszcz") and not caplog.text
    assert run("chain", str(path), "--encoding", "cp1250", "--start", "słońce").exit_code == 0
    for encoding, fault in (("utf-8", "not text in utf-8"), ("klingon", "no encoding"), ("hex", "no encoding")):
        with pytest.raises(InputError, match=fault):
            eo.MarkovChain.from_csv(path, encoding=encoding)
