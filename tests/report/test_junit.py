from xml.etree import ElementTree

from difftest.cli import main
from difftest.report.junit import junit


def outcomes(suite):
    return {case.get("name"): case[0].tag for case in suite.iter("testcase")}


def test_only_what_needs_action_fails(folder):
    data = folder.data(
        cells=[
            folder.cell(ok=9, mismatch=1),
            folder.cell("known", ok=9, crash=1),
            folder.cell("right", ok=9, unsupported=1),
            folder.cell("declines", unsupported=10),
            folder.cell("gpu", ok=10, compile_only=True),
        ],
        findings=[folder.finding("a.mlir"), folder.finding("b.mlir", backend="known", new=False)],
        pending=["c.mlir"],
        unsaved=3,
        errors=["Traceback"],
        skipped={"d.mlir": "no AVX-512"},
    )
    suite = ElementTree.fromstring(junit(data))[0]
    assert outcomes(suite) == {
        "llvm:O2 / vector": "failure",
        "known / vector": "skipped",
        "right / vector": "system-out",
        "declines / vector": "skipped",
        "gpu / vector (compile-only)": "system-out",
        "a.mlir [llvm:O2 / vector]": "failure",
        "b.mlir [known / vector]": "skipped",
        "c.mlir": "failure",
        "unsaved": "failure",
        "error 1": "error",
        "d.mlir": "skipped",
    }
    totals = [suite.get(key) for key in ("tests", "failures", "errors", "skipped")]
    assert totals == ["11", "4", "1", "4"]


def test_two_sections_of_a_file_are_two_tests(folder):
    data = folder.data(findings=[folder.finding("a.mlir"), folder.finding("a.mlir", new=False)])
    assert outcomes(ElementTree.fromstring(junit(data))) == {
        "a.mlir [llvm:O2 / vector]": "failure",
        "a.mlir [llvm:O2 / vector] (2)": "skipped",
    }


def test_any_character_in_a_message_leaves_the_xml_well_formed(folder):
    text = folder.hostile + "".join(map(chr, range(0x10000)))
    data = folder.data(
        cells=[folder.cell(text)],
        findings=[folder.finding(text, message=text, blame=text)],
        errors=[text],
        skipped={text: text},
    )
    root = ElementTree.fromstring(junit(data).encode())
    assert root.find(".//error").text.startswith("<script>alert(1)</script> ]]> &amp;")
    assert r"\x00\x1b\ud800\uffff" in root.find(".//error").text


def test_what_a_command_writes_is_read_by_the_reports(folder):
    folder.write("a.mlir", "func.func @main(%a: i8) -> i8 {\n  return %a : i8\n}\n")
    outputs = ["--json", "a.json", "--junit", "a.xml"]
    assert main(["run", "a.mlir", "-b", "interp", "-p", "bytes", "-j", "1", *outputs]) == 0
    assert outcomes(ElementTree.parse("a.xml")) == {"interp / bytes": "system-out"}
    assert ">1 ok<" in folder.report("r.html", "a.json")
