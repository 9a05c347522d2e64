import csv
import datetime
import io
import json
import os

import openpyxl
import pytest
from support import DATA, NASTY, rewritten, run

from exactodds._files.formats import displayed

CLEAN = [
    ["problem", "answer", "note"],
    ['poker.count("flush", cards=7)', "4,047,644", "café"],
    ["die(6).mean()", "3.5", ""],
    ['racing.probability("win", 18)', "5.556%", "x"],
    ['poker.count("straight")', "10,000", "x"],
]
COMMAS = [[problem, answer.translate(str.maketrans(".,", ",.")), note] for problem, answer, note in CLEAN]
EXPECTED = ["exact", "exact", "rounded", "wrong"]


def as_text(rows, **dialect):
    output = io.StringIO()
    csv.writer(output, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return output.getvalue()


def verified(path, *options):
    return json.loads(run("verify", str(path), "--format", "json", *options).stdout)["rows"]


def saved(tmp_path, content, name="sheet.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


def workbook(tmp_path, rows):
    book = openpyxl.Workbook()
    book.active.append(["Problem", "Answer"])
    for number, (problem, answer, number_format) in enumerate(rows, start=2):
        book.active.append([problem, answer])
        book.active.cell(number, 2).number_format = number_format
    book.save(tmp_path / "sheet.xlsx")
    return tmp_path / "sheet.xlsx"


def test_every_printed_figure_gets_its_verdict():
    rows = verified(DATA / "printed-figures.csv")
    assert len(rows) == 64 and [row["status"] for row in rows] == [row["columns"]["expected"] for row in rows]


SAVED_AS = {
    "clean": as_text(CLEAN),
    "semicolons": as_text(CLEAN, delimiter=";"),
    "decimal commas": as_text(COMMAS, delimiter=";"),
    "quoted decimal commas": as_text(COMMAS),
    "tabs": "".join("\t".join(row) + "\n" for row in CLEAN),
    "declared": "sep=|\n" + as_text(CLEAN, delimiter="|"),
    "windows": as_text(CLEAN, lineterminator="\r\n").encode("cp1252"),
    "old mac": as_text(CLEAN, lineterminator="\r"),
    "mark": as_text(CLEAN).encode("utf-8-sig"),
    "utf-16": as_text(CLEAN, delimiter="\t").encode("utf-16"),
    "utf-16 unmarked": as_text(CLEAN).encode("utf-16-be"),
    "title and gaps": "Answers; week 1, 2026\n\n,,\n" + as_text(CLEAN).replace("\n", "\n,,\n\n"),
    "spaces": as_text([[f" {cell}\u00a0" for cell in row] for row in CLEAN], quoting=csv.QUOTE_ALL).replace(
        '","', '" , "'
    ),
    "case": as_text([["PROBLEM ", "Answer:", "note"], *CLEAN[1:]]),
    "curly": as_text([[row[0].replace('("', "(“").replace('"', "”"), *row[1:]] for row in CLEAN]).encode("cp1252"),
    "reordered": as_text([row[::-1] for row in CLEAN]),
    "repeated header": as_text(CLEAN[:3] + CLEAN[:1] + CLEAN[3:]),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_files_as_people_save_them(tmp_path, name):
    rows = verified(saved(tmp_path, SAVED_AS[name]))
    assert [row["status"] for row in rows] == EXPECTED and rows[0]["columns"] == {"note": "café"}


@pytest.mark.parametrize(("encoding", "note"), [("cp932", "単勝の確率"), ("cp1251", "вероятность выигрыша на скачках")])
def test_other_code_pages(tmp_path, encoding, note):
    (row,) = verified(saved(tmp_path, f"problem,answer,note\ndie(6).mean(),3.5,{note}\n".encode(encoding)))
    assert row["columns"]["note"] == note


def test_a_bad_row_is_reported_with_its_line_and_the_rest_go_on(tmp_path):
    text = 'problem,answer\n\ndie(6).mean(),3,5\n"die(6).mean(),3.5\ndie(6)[1],06-Jan\n'
    text += 'open(1),1\ndie(6).mean(),\n"die(6)\n.mean()",7/2\n'
    rows = verified(saved(tmp_path, text))
    assert [(row["line"], row["status"]) for row in rows] == [*((n, "error") for n in range(3, 8)), (8, "exact")]
    for row, cause in zip(rows, ["split", "quotes", "date", "no function", "no answer"], strict=False):
        assert cause in row["explanation"]


def test_a_number_that_reads_two_ways_is_not_guessed(tmp_path):
    (row,) = verified(saved(tmp_path, 'problem;answer\npoker.count("straight");10,200\n'))
    assert row["status"] == "error" and "decimal or thousands" in row["explanation"]


def test_a_workbook_claims_what_it_displays(tmp_path):
    craps = "craps.win_probability()"
    cells = [
        (craps, 0.49293, "0.0%", "49.3%", "rounded"),
        (craps, 0.493, "0.0000", "0.4930", "rounded_up"),
        (craps, 0.493, "General", "0.493", "rounded"),
        (craps, 244 / 495, "General", "0.4929292929", "rounded"),
        (craps, 244 / 495, "# ???/???", "244/495", "exact"),
        (craps, 495 / 244, '"1 in "#,##0.00', "1 in 2.03", "rounded"),
        (craps, "0,4929", "@", "0,4929", "rounded"),
        ("dice('4d6kh3').mean()", 12.245, "0.000", "12.245", "rounded"),
        ("die(6)[1]", datetime.datetime(2026, 1, 6), "d-mmm", "2026-01-06", "error"),
        ("die(6)[1]", "=1/6", "General", "=1/6", "error"),
    ]
    rows = verified(workbook(tmp_path, [cell[:3] for cell in cells]))
    assert [(row["answer"], row["status"]) for row in rows] == [cell[3:] for cell in cells]
    assert "6 January" in rows[-2]["explanation"] and "no saved result" in rows[-1]["explanation"]


@pytest.mark.parametrize(
    ("number", "number_format", "text"),
    [
        (2598960, "#,##0", "2598960"),
        (9.5e6, '0.0,," million"', "9.5 million"),
        (3.4223e-9, "0.00E+00", "3.42e-9"),
        (-0.0526, "0.0%;[Red]-0.0%", "-5.3%"),
        (-1234.5, r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_)', "-$1234.50"),
        (0.125, "0.00", "0.13"),
        (0.5, "0.###", "0.5"),
        (3.5, r"#\ ?/?", "3 + 1/2"),
        (-3.5, "# ?/8", "-(3 + 1/2)"),
        (49.3, r"0.0\%", "49.3%"),
        (1e-12, "General", "1e-12"),
        (200, "[$€-407]0", "200"),
        (-0.0141, "+0.00%;−0.00%", "-1.41%"),
        (-0.0141, '0.000;"▲ "0.000', "-0.014"),
        (0.0141, '"▲"0.0%;"▼"0.0%', "1.4%"),
    ],
)
def test_number_formats(number, number_format, text):
    assert displayed(number, number_format) == text


def test_several_worksheets(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path, [("die(6).mean()", 3.5, "0.0")]))
    book.copy_worksheet(book.active).title = "Second"
    book.save(tmp_path / "two.xlsx")
    assert "--worksheet" in run("verify", str(tmp_path / "two.xlsx")).stderr
    assert len(verified(tmp_path / "two.xlsx", "--worksheet", "Second")) == 1


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_the_output_keeps_text_as_text_and_reads_back_the_same(tmp_path, name):
    rows = [*CLEAN, ["-die(2)[1]", "-1/2", "=HYPERLINK(1)"], ["=1+1", "@x", NASTY]]
    source = saved(tmp_path, as_text(rows))
    first = verified(source, "--output", str(tmp_path / name))
    second = verified(tmp_path / name, "--output", str(tmp_path / "again.csv"))
    assert [(r["status"], r["columns"]["note"]) for r in first] == [
        (r["columns"]["status"], r["columns"]["note"]) for r in second
    ]
    assert [row["status"] for row in first] == [row["status"] for row in second]
    again = list(csv.reader((tmp_path / "again.csv").read_text(encoding="utf-8").splitlines()))
    assert again[0] == ["problem", "answer", "note", "status", "explanation"]
    assert not any(cell.startswith(("=", "@", "-")) for row in again for cell in row)
    if name == "out.xlsx":
        assert all(cell.data_type != "f" for row in openpyxl.load_workbook(tmp_path / name).active for cell in row)


def test_a_workbook_keeps_its_numbers_and_a_sheet_its_own_status(tmp_path):
    verified(workbook(tmp_path, [("die(3)[1]", 1 / 3, "0.0%")]), "--output", str(tmp_path / "out.xlsx"))
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"]
    assert (cell.value, cell.number_format) == (1 / 3, "0.0%")
    verified(saved(tmp_path, "problem,answer,Status\n1,1,draft\n"), "--output", str(tmp_path / "out.csv"))
    assert "Status,exactodds status,explanation\n1,1,draft,exact" in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize(
    ("built_in", "stored", "status"),
    [(31, 46028, "error"), (56, 46028, "error"), (44, 3.5, "exact"), (43, 3.5, "exact")],
)
def test_built_in_formats(tmp_path, built_in, stored, status):
    book = workbook(tmp_path, [("die(6).mean()", stored, "0.00")])
    (row,) = verified(rewritten(book, rb'<xf numFmtId="2"', b'<xf numFmtId="%d"' % built_in))
    assert row["status"] == status and ("date 2026-01-06" in row["explanation"]) == (status == "error")


def test_the_zero_of_a_formula_counts_only_once_it_is_calculated(tmp_path):
    book = rewritten(workbook(tmp_path, [("die(6)[7]", "=A9", "General")]), rb"<v ?/>|<v></v>", b"<v>0</v>")
    assert "no saved result" in verified(book)[0]["explanation"]
    assert verified(rewritten(book, rb' fullCalcOnLoad="1"', b""))[0]["status"] == "exact"


def test_the_output_leaves_other_columns_as_they_were(tmp_path):
    others = [True, datetime.datetime(2026, 1, 6), 0.123456789012, " two\nlines ", "007", "=C2*2", "#DIV/0!", "-"]
    book = openpyxl.Workbook()
    for row in (["problem", "answer", *"abcdefgh"], ["die(3)[1]", 1 / 3, *others], [None, "1/3"]):
        book.active.append(row)
    book.active["B2"].number_format = book.active["E2"].number_format = "0.0%"
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "in.xlsx")
    for name in ("out.xlsx", "out.csv"):
        rows = verified(tmp_path / "in.xlsx", "--output", str(tmp_path / name))
        assert [row["status"] for row in rows] == [row["status"] for row in verified(tmp_path / name)]
        assert [row["status"] for row in rows] == ["rounded", "exact"]
    before, after = (openpyxl.load_workbook(tmp_path / name).active for name in ("in.xlsx", "out.xlsx"))
    assert after.merged_cells.ranges == before.merged_cells.ranges
    for old, new in zip(before[2], after[2], strict=False):
        assert (new.value, new.data_type, new.number_format) == (old.value, old.data_type, old.number_format)
    with open(tmp_path / "out.csv", newline="", encoding="utf-8") as file:
        written = list(csv.reader(file))[1][1:10]
    assert written == ["33.3%", "TRUE", "2026-01-06", "0.123456789012", " two\nlines ", "007", "'=C2*2", "#DIV/0!", "-"]


def test_the_input_is_never_overwritten(tmp_path):
    source = saved(tmp_path, as_text(CLEAN))
    os.link(source, tmp_path / "twin.csv")
    for target in (source, tmp_path / "twin.csv"):
        assert "never overwritten" in run("verify", str(source), "--output", str(target)).stderr
    assert source.read_text(encoding="utf-8") == as_text(CLEAN)


def test_a_failed_write_leaves_the_old_output(tmp_path, monkeypatch):
    def full_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    source, old = saved(tmp_path, as_text(CLEAN)), saved(tmp_path, "old", "out.csv")
    monkeypatch.setattr(type(old), "write_bytes", full_disk)
    result = run("verify", str(source), "--output", str(old))
    assert result.exit_code == 2 and "No space" in result.stderr
    assert old.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header"),
        ("question,answer\n1,1\n", "no header"),
        ("problem,answer\n", "no rows"),
        ("problem,answer,Answer\n1,1,2\n", "two columns"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted"),
        ("problem,answer\n" + "1,1\n" * 300_000, "limit"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_sheet(tmp_path, content, message):
    result = run("verify", str(saved(tmp_path, content)))
    assert result.exit_code == 2 and message in result.stderr


def test_exit_codes_and_the_report(tmp_path):
    source = str(saved(tmp_path, f"problem,answer\ndie(3)[1],0.34\ndie(2)[1],{NASTY}\n"))
    report = run("verify", source)
    assert report.exit_code == 1 and "Line 2: 0.34 should be 0.33" in report.stdout and "0 of 2" in report.stdout
    assert "<b>" not in run("verify", source, "--format", "html").stdout
    assert [run("verify", "die(3)[1]", "0.34", *flag).exit_code for flag in ([], ["--lenient"])] == [1, 0]
    assert run("verify", "-die(2)[1]", "-1/2").exit_code == run("verify", "die(6)[1]", "1", "in", "6").exit_code == 0
