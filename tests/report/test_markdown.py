from markdown_it import MarkdownIt


def render(text):
    return MarkdownIt().enable("table").render(text)


def test_the_summary_holds_only_what_is_new(folder):
    folder.case("a.mlir")
    folder.case("b.mlir", "old product", "muli")
    findings = [folder.finding("a.mlir"), folder.finding("b.mlir", new=False)]
    folder.results("r.json", findings=findings)
    summary = folder.report("r.md", ".")
    assert summary.startswith("## difftest: 1 new finding\n")
    assert "observed  2 77 -6" in summary
    assert "difftest run a.mlir" in summary
    assert "old product" not in summary


def test_a_flood_fits_in_a_pull_request(folder):
    long = "x" * 9000
    wordy = dict.fromkeys(("message", "blame", "backend"), long)
    names = [f"{number}{long}" for number in range(50)]
    findings = [folder.finding(name, **wordy) for name in names]
    summary = folder.report(
        "r.md", folder.results("r.json", findings=findings, pending=names, errors=names)
    )
    assert "And 38 more" in summary
    assert len(summary) < 65536


def test_messages_and_names_stay_text_in_the_summary(folder):
    text = f"{folder.hostile}\n```\n<img>\n"
    finding = folder.finding(text, message=text, blame=text, backend=text)
    folder.results("r.json", findings=[finding], errors=[text], pending=[text])
    page = render(folder.report("r.md", "."))
    assert "&lt;script&gt;" in page
    assert not [tag for tag in ("<script", "<img", "<a ") if tag in page]


BUILDS = {"llvm 23.1.0": "right", "llvm 9.0.1": "wrong"}


def test_the_table_lists_the_open_cases(folder):
    folder.case("corpora/a b.mlir", upstream="https://example.org/issues/1", builds=BUILDS)
    folder.case("corpora/b.mlir", "pass:fold: ours", blame="pass:fold")
    folder.case("corpora/c.mlir", status="fixed")
    folder.case("corpora/pending/d.mlir", pending="it is not reduced yet")
    page = folder.report("docs/findings.md", "--table")
    assert [line for line in page.splitlines() if line.startswith(("## ", "| ["))] == [
        "## LLVM",
        "| [wrong sum](../corpora/a%20b.mlir) (fixed upstream) | mismatch | llvm:instcombine "
        "| wrong: LLVM 9.0.1, 22.1.0; right: LLVM 23.1.0 | <https://example.org/issues/1> |",
        "## difftest",
        "| [ours](../corpora/b.mlir) | mismatch | pass:fold | wrong: LLVM 22.1.0 | not searched |",
    ]
    assert "2 counted faults, with 2 wrong values and 1 known to be fixed upstream." in page


def rows(page):
    return [line for line in page.splitlines() if line.startswith("| [")]


def test_the_table_begins_with_wrong_values_that_still_stand(folder):
    folder.case("corpora/a.mlir", "uncounted", counted=False)
    folder.case("corpora/b.mlir", "mended", builds=BUILDS)
    folder.case("corpora/c.mlir", "aborts", kind="crash")
    folder.case("corpora/d.mlir", "a_b _c_", upstream="probably https://example.org/a_b.")
    first, *rest = rows(folder.report("t.md", "--table"))
    assert first.startswith(r"| [a_b \_c\_]")
    assert first.endswith("| probably <https://example.org/a_b>. |")
    assert [row[3 : row.index("]")] for row in rest] == ["aborts", "mended", "uncounted"]


def test_titles_and_names_stay_text_in_the_table(folder):
    title = r"vector<3xi8> | \| *a* [b](c) `d` &lt;"
    folder.case("](x) <img>.mlir", title, blame=folder.hostile, upstream="[a](javascript:b)\n# c")
    page = render(folder.report("t.md", ".", "--table"))
    assert r">vector&lt;3xi8&gt; | \| *a* [b](c) `d` &amp;lt;</a></td>" in page
    assert [page.count(tag) for tag in ("<td>", "<a ", "<img", "<script")] == [5, 1, 0, 0]


def test_the_table_has_one_row_for_a_file_and_marks_what_is_not_counted(folder):
    folder.sections("corpora/a.mlir", {"counted": False}, {"op": "muli"})
    (row,) = rows(folder.report("t.md", "--table"))
    assert "[wrong sum](corpora/a.mlir) (not counted)" in row


def test_the_table_has_a_file_whose_first_section_alone_is_fixed(folder, capsys):
    folder.sections("corpora/a.mlir", {"status": "fixed"}, {"title": "product", "op": "muli"})
    (row,) = rows(folder.report("t.md", "--table"))
    assert "| [product]" in row
    assert capsys.readouterr().out == "1 open case; wrote t.md\n"
