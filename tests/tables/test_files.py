import gzip
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alloyflow.errors import UserError
from alloyflow.tables import files, limits
from alloyflow.tables.dataset import load_dataset, read_table
from alloyflow.tables.spec import DatasetSpec


def spreadsheet_style(frame, path, thousands, decimal, separator):
    marks = str.maketrans({",": thousands, ".": decimal})
    cells = frame.map(lambda x: f"{x:,}".removesuffix(".0").translate(marks) if isinstance(x, float) else x)
    cells.replace("nan", "").to_csv(path, sep=separator, index=False)


WAYS = {
    "钢 data (v2).csv": lambda frame, path: frame.to_csv(path, index=False),
    "bom.csv": lambda frame, path: frame.to_csv(path, index=False, encoding="utf-8-sig"),
    "windows.csv": lambda frame, path: frame.to_csv(
        path, index=False, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n"
    ),
    "quoted_commas.csv": lambda frame, path: frame.to_csv(path, index=False, decimal=","),
    "unicode.txt": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "old_mac.csv": lambda frame, path: frame.to_csv(path, index=False, lineterminator="\r"),
    "pipes.csv": lambda frame, path: frame.to_csv(path, index=False, sep="|", na_rep="n/a"),
    "spaces.dat": lambda frame, path: frame.to_csv(path, index=False, sep=" ", na_rep="NA"),
    "aligned.txt": lambda frame, path: Path(path).write_text(
        frame.to_string(index=False, col_space=30), encoding="utf-8"
    ),
    "english.csv": lambda frame, path: spreadsheet_style(frame, path, ",", ".", ","),
    "german.csv": lambda frame, path: spreadsheet_style(frame, path, ".", ",", ";"),
    "french.csv": lambda frame, path: spreadsheet_style(frame, path, "\u202f", ",", ";"),
    "packed.csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "book.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=3, startcol=2),
    "book.ods": lambda frame, path: frame.to_excel(path, index=False),
    "columns.parquet": lambda frame, path: frame.astype({"C (wt%)": "float32"}).to_parquet(path),
    "lines.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    **{
        f"{orient}.json": lambda frame, path, orient=orient: frame.to_json(path, orient=orient)
        for orient in ("records", "columns", "index", "split")
    },
    "table.json": lambda frame, path: frame.to_json(path, orient="table", index=False),
}


@pytest.mark.parametrize("name", WAYS)
def test_every_way_of_saving_gives_the_same_table(heats, name):
    WAYS[name](heats, name)
    pd.testing.assert_frame_equal(read_table(name), heats.rename_axis("row"), check_exact=True)


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("gbk", "屈服强度"),
        ("gbk", "T (℃)"),
        ("cp932", "引張強さ"),
        ("cp932", "伸び"),
        ("cp949", "항복강도"),
        ("cp1251", "Твердость"),
        ("cp1250", "Wydłużenie"),
    ],
)
def test_asking_for_a_column_in_another_code_page_leads_to_the_setting_that_reads_it(encoding, header):
    Path("t.csv").write_bytes((f"C,Mn,{header}\n" + "0.2,1.5,900\n" * 200).encode(encoding))
    assert list(read_table("t.csv", encoding=encoding)) == ["C", "Mn", header]
    for named in (None, "utf-8"):
        with pytest.raises(UserError, match=r"dataset\.encoding"):
            load_dataset(DatasetSpec(path="t.csv", targets=header, encoding=named))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("header", ["Korngröße", "T (ºC)", "d (µm)", "Dureté", "Redução", "Cu–Ni", "Ø ±"])
def test_a_western_header_needs_no_encoding(encoding, header):
    Path("t.csv").write_bytes((f"C,Mn,{header}\n" + "0.2,–,900±5\n" * 3).encode(encoding))
    assert list(read_table("t.csv")) == ["C", "Mn", header]


def test_the_sheet_is_the_first_table_with_the_targets_unless_one_is_named(heats):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["Trial heats"]}).to_excel(book, sheet_name="Read me")
        heats.drop(columns="UTS (MPa)").to_excel(book, sheet_name="Yield", index=False)
        heats.head(20).to_excel(book, sheet_name="2024", index=False)
    assert len(read_table("book.xlsx")) == len(read_table("book.xlsx", sheet=1)) == 24
    assert len(read_table("book.xlsx", targets=["UTS"])) == len(read_table("book.xlsx", sheet=2024)) == 20
    with pytest.raises(UserError, match=r"no sheet 'Yeild'. Did you mean 'Yield'"):
        read_table("book.xlsx", sheet="Yeild")


def test_an_analysis_merged_over_its_tests_counts_for_each():
    book = openpyxl.Workbook()
    for row in [["Cr", "T", "YS"], [18, 20, 250], [None, 600, 120], [None, 700, 90], [None, 20, 240]]:
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save("merged.xlsx")
    assert read_table("merged.xlsx")["Cr"].fillna(-1).tolist() == [18, 18, 18, -1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "is empty"),
        ("t.csv", b"C,Mn,YS\n", "no rows of data"),
        ("t.csv", b'C,Mn,YS\n1,2,3\n1,"2,3\n1,2,3\n', "quote that is not closed"),
        ("t.csv", b"C,Mn,YS\n0.1,1,300\n0,2,1,400\n0.3,1,500\n", "Line 3 .* 4 cells"),
        ("t.txt", b"C Mn YS\n0.1 1 300\n0.2 400\n0.3 1 500\n", "a blank needs a mark"),
        ("t.csv", b"0.1,1,300\n0.2,1,400\n0.3,1,500\n", "no header"),
        ("t.csv", b"\x00\x01\x02\x00\x00", "not text"),
        ("t.xlsx", b"C,Mn\n1,2\n", "cannot be opened as a workbook"),
        ("t.parquet", b"PAR1", "Parquet"),
        ("t.json", b'{"a": 1}', "holds no table"),
        ("t.json", b"[" * 100_000, "not valid JSON"),
        ("t.csv.gz", b"plain", "cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_refused_with_its_cause(name, content, message):
    Path(name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_table(name)


def test_a_missing_file_gets_the_nearest_name(save):
    save("C,YS\n1,2\n", "heats.csv")
    with pytest.raises(UserError, match=r"no file heat\.csv\. Did you mean 'heats\.csv'"):
        read_table("heat.csv")


def test_tables_past_the_limits_are_refused(save):
    with pytest.raises(UserError, match="2,001 columns, and the limit is 2,000"):
        read_table(save("x," * 2000 + "y\n" + "1," * 2000 + "2\n"))
    with pytest.raises(UserError, match="500,001 rows"):
        read_table(save("x,y\n" + "1,2\n" * 500_001))


def test_a_packed_file_is_measured_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    monkeypatch.setattr(files, "MOST_BYTES", 10_000)
    Path("t.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 100_000))
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", " " * 100_000)
    for name in ("t.csv.gz", "t.xlsx"):
        with pytest.raises(UserError, match="the limit for one file"):
            read_table(name)


CELLS = [
    "",
    " ",
    "C",
    "Cr",
    "Fe",
    "YS (MPa)",
    "wt%",
    "1",
    "0,5",
    "1,234",
    "<2",
    "bal",
    "N",
    "x y z",
    '"',
    "#",
]


@given(
    st.lists(
        st.lists(st.sampled_from([*CELLS, "AlCo", "NiTi2"]) | st.text(max_size=4), max_size=4), max_size=6
    ),
    st.sampled_from(",;\t "),
)
def test_any_text_gives_a_table_or_a_clear_error(rows, separator):
    Path("t.csv").write_bytes("\n".join(map(separator.join, rows)).encode(errors="replace"))
    try:
        assert len(read_table("t.csv")) > 0
    except UserError as error:
        assert "t.csv" in str(error)


def test_a_stray_zero_byte_is_named_with_its_line():
    Path("t.csv").write_bytes(b"C,Quench,YS\n0.1,oil,300\n0.2,wa\0ter,400\n")
    with pytest.raises(UserError, match="line 3 holds a zero byte"):
        read_table("t.csv")
