import json
import random
from fractions import Fraction as F

import openpyxl
import pytest
from support import holds, law, p, rewritten, run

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
        "```csv\n" + MATRIX + "```\n",
        MATRIX + "Total,1.25,0.5,1.25\n",
        ",rain,nice,snow,note\nrain,0.5,0.25,0.25,checked\nnice,0.5,0,0.5,\nsnow,0.25,0.25,0.5,see p. 3\n",
        "snow,nice,rain,\n0.25,0.25,0.5,rain\n0.5,0,0.5,nice\n0.5,0.25,0.25,snow\n",
        "rain,state,nice,snow\n0.5,rain,0.25,0.25\n0.5,nice,0,0.5\n0.25,snow,0.25,0.5\n",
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
        ("0.5,0.5,0\n0.2,0.3,0.5\n", "holds no chain"),
        ("0.5,0.5\n0.2,0.8\n0.1,0.9\n", "holds no chain"),
        ("0.9,0.5\n0.1,0.5\n", "transpose"),
        (",1,0,p,q\np,0,0,0,1\nq,1,0,0,0\na", "holds no chain"),
        (",a,b\nc,0.9,0.1\nd,0.5,0.5\n", "holds no chain"),
        (",a,b,Total\na,3,1,4\nb,1,1,2\n", "delete the column 'Total'"),
        (",a,b\na,0.3183098861837907,0.6816901138162094\nb,1,0\n", "sum to"),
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


def workbook(tmp_path, rows, formats=(), merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in dict(formats).items():
        book.active[cell].number_format = number_format
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(tmp_path / "chain.xlsx")
    return tmp_path / "chain.xlsx"


def first_move(path, start):
    return law(eo.MarkovChain.from_csv(path, start=start).after(1))


ROWS = ["0.5,0.25,0.25", "0.5,0.5,0", "0,1,0"]


@pytest.mark.parametrize(
    ("header", "sides", "states"),
    [
        (None, None, (1, 2, 3)),
        (None, "abc", "abc"),
        (None, "012", (0, 1, 2)),
        ("A title", None, (1, 2, 3)),
        ('"a","b","c"', None, "abc"),
        ("0,1,2", None, (0, 1, 2)),
        ('"","V1","V2","V3"', "123", (1, 2, 3)),
        ('"V1","V2","V3"', "123", (1, 2, 3)),
        ('"","V1","V2","V3"', "abc", "abc"),
        ('"","a","b","c"', "123", "abc"),
        (",a,b,c", "012", "abc"),
        (",0,1,2", "abc", "abc"),
        ("Row,Var1,Var2,Var3", "abc", "abc"),
        (",X5,X7,light.rain", ["5", "7", "light rain"], (5, 7, "light rain")),
        (",To_a,To_b,To_c", ["From_a", "From_b", "From_c"], "abc"),
        (",to a,to b,to c", "abc", "abc"),
        (",1,2,3", ["1.0", "2.0", "3.0"], (1, 2, 3)),
    ],
)
@pytest.mark.parametrize("delimiter", [",", "\t", "   "])
def test_a_matrix_as_programs_save_it(tmp_path, header, sides, states, delimiter):
    rows = ROWS if sides is None else [f'"{side}",{row}' for side, row in zip(sides, ROWS, strict=True)]
    if delimiter.startswith(" ") and " " in (header or ""):
        delimiter = ";"
    text = "\n".join([header] * bool(header) + rows).replace(",", delimiter)
    shares = law(eo.MarkovChain.from_csv(saved(tmp_path, text)).stationary())
    assert shares == dict(zip(states, [F(4, 9), F(4, 9), F(1, 9)], strict=True))


@pytest.mark.parametrize(
    ("text", "start", "moves"),
    [
        ("0,1,0\n0,0,1\n1,0,0\n", 1, {2: 1}),
        ("0,1,1\n1,2,1\n2,0,1\n", 1, {2: 1}),
        ("1,0.5,1\n2,0.5,1\n", 1, {"0.5": 1}),
        ("A,title\n0,1,1\n", 0, {1: 1}),
        ("s,0,1\nt,0,1\n", "s", {0: 1}),
        (",,0\na,b,0.25\na,c,0.75\n", "a", {"b": F(1, 4), "c": F(3, 4)}),
        ("0.9,0.1\n0.5,0.5\n", 1, {1: F(9, 10), 2: F(1, 10)}),
        (",0,1\n0,0.5,0.5\n1,0,0\n", 0, {0: F(1, 2), 1: F(1, 2)}),
        (",A,B,Total\nA,0.9,0.1,1\nB,0.5,0.5,1\n", "A", {"A": F(9, 10), "B": F(1, 10)}),
        (",A,B,Sum\nA,90%,10%,100%\nB,50%,50%,100%\nSum,1.4,0.6,2\n", "B", {"A": F(1, 2), "B": F(1, 2)}),
        (",part,total\npart,0.5,0.5\ntotal,0,1\n", "part", {"part": F(1, 2), "total": F(1, 2)}),
        ("from,to,p\nAa,AA,0.25\nAa,Aa,0.5\nAa,aa,0.25\n", "Aa", {"AA": F(1, 4), "Aa": F(1, 2), "aa": F(1, 4)}),
        ("from,to,p\n1,2.0,0.5\n1.0,3.00,0.5\n", 1, {2: F(1, 2), 3: F(1, 2)}),
        ("from,to,p\n1,0.50,1\n0.5,2,1\n", "0.5", {2: 1}),
        ("from,to,p\n1.0,2.0,1\n", "1.0", {2: 1}),
        ("from,to,p\n1.1,1.10,1\n1.10,end,1\n", "1.1", {"1.10": 1}),
        ("from,to,p\n1,01,1\n01,10,1\n", 1, {"01": 1}),
    ],
)
def test_what_a_file_could_be_taken_for(tmp_path, text, start, moves):
    assert first_move(saved(tmp_path, text), start) == moves


def test_a_state_may_be_asked_for_as_the_file_spells_it(tmp_path):
    chain = eo.MarkovChain.from_csv(saved(tmp_path, "from,to,p\n1.0,2.0,0.25\n1.0,0.0,0.75\n"), start="1.0")
    assert chain.probability("2.0") == chain.probability(2) == chain.absorption().probability("2.0") == F(1, 4)


def test_a_column_of_symbols_is_no_column_of_notes(tmp_path):
    chain = eo.MarkovChain.from_csv(saved(tmp_path, ",a,b,out\na,0,1-p,p\nb,1,0,\n"), start="a")
    holds(chain.after(1).probability("out"), p)


def test_a_label_that_spells_a_number_is_not_given_chance_zero(tmp_path):
    chain = eo.MarkovChain.from_csv(saved(tmp_path, "from,to,p\n0,0.5,1\n0.5,1,1\n"), start=0)
    holds(chain.probability("0.5"), 1)
    with pytest.raises(InputError, match=r"'0\.5'"):
        chain.probability(0.5)


@pytest.mark.parametrize("spelling", ["{!r}", "{:.15g}", "{:.16g}", "{:.17g}", "{:.18e}", "{:.15%}", "workbook"])
def test_stored_floats_give_the_chain_of_their_fractions(tmp_path, spelling):
    rng = random.Random(spelling)
    for _ in range(40):
        whole = rng.choice([3, 7, 36, 37, 495, 10_000, 46_656])
        cuts = sorted(rng.sample(range(1, whole), 2))
        chances = {"a": F(cuts[0], whole), "b": F(cuts[1] - cuts[0], whole), "c": F(whole - cuts[1], whole)}
        a, b = float(chances["a"]), float(chances["b"])
        rows = [["s", "a", a], ["s", "b", b], ["s", "c", 1 - a - b]]
        text = "".join(f"{here},{there},{spelling.format(chance)}\n" for here, there, chance in rows)
        path = workbook(tmp_path, rows) if spelling == "workbook" else saved(tmp_path, text)
        assert first_move(path, "s") == chances


def test_long_decimals_that_are_meant_stay_as_they_are(tmp_path):
    path = saved(tmp_path, "s,a,0.999999999999999\ns,b,1e-15\n")
    assert first_move(path, "s")["b"] == F(1, 10**15)


def test_states_are_told_apart_by_what_is_stored(tmp_path):
    rows = [["from", "to", "probability"], [1, 1000, 0.5], [1, 1000.25, 0.5], [1000, 2000, 1]]
    path = workbook(tmp_path, rows, dict.fromkeys(["B2", "B3", "B4"], "$#,##0"))
    assert eo.MarkovChain.from_csv(path).states == (1, 1000, "1000.25", 2000)
    path = workbook(tmp_path, [rows[0], [5, 10, 1]], dict.fromkeys(["A2", "B2"], "$0"))
    assert eo.MarkovChain.from_csv(path).states == ("$5", "$10")


def test_a_merged_state_counts_in_each_row(tmp_path):
    rows = [["A title"], ["from", "to", "probability"], ["a", "b", 0.25], [None, "c", 0.75]]
    assert first_move(workbook(tmp_path, rows, merged=["A1:C1", "A3:A4"]), "a") == {"b": F(1, 4), "c": F(3, 4)}


def test_an_uncalculated_formula_is_no_zero(tmp_path):
    def uncalculated(first, second):
        path = workbook(tmp_path, [[None, "a", "b", "c"], ["a", 0, first, second]])
        return rewritten(path, rb"</f><v ?/>|</f><v></v>", b"</f><v>0</v>")

    assert first_move(uncalculated("=1/3", "=2/3"), "a") == {"b": F(1, 3), "c": F(2, 3)}
    with pytest.raises(InputError, match="no saved result"):
        first_move(uncalculated("=F1", "=1-F1"), "a")
