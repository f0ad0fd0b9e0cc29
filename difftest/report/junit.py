"""The data of `--json` as JUnit XML, with a test case for each cell and each finding."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple
from xml.etree import ElementTree

from difftest.report.wording import FAILURES, cell_name, command, count, verdict_counts, visible

_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>'
_Outcome = Literal["passed", "failure", "error", "skipped"]


class _Test(NamedTuple):
    group: str
    name: str
    outcome: _Outcome
    message: str
    details: str = ""


def _cell(cell: Mapping[str, Any], has_new_finding: bool) -> _Test:
    verdicts = verdict_counts(cell, cell["compile_only"])
    counts = ", ".join(f"{number} {word}" for word, number in verdicts.items())
    name = cell_name(cell) + " (compile-only)" * cell["compile_only"]
    if has_new_finding:
        return _Test("cells", name, "failure", counts)
    if any(cell[kind] for kind in FAILURES):
        return _Test("cells", name, "skipped", f"{counts}; no new finding is filed in this cell")
    return _Test("cells", name, "passed" if cell["ok"] else "skipped", counts or "nothing ran")


def _finding(finding: Mapping[str, Any]) -> _Test:
    name = f"{finding['path']} [{cell_name(finding)}]"
    message = finding["kind"] + (f", blame {finding['blame']}" if finding["blame"] else "")
    if not finding["new"]:
        return _Test("findings", name, "skipped", f"known {message}")
    details = [
        finding["message"],
        f"{count(finding['ops'], 'op')}, met {count(finding['hits'], 'time')}",
        *(f"right in: {cell}" for cell in finding["right"]),
        command("run", finding["path"]),
    ]
    return _Test("findings", name, "failure", message, "\n".join(details))


def _tests(data: Mapping[str, Any]) -> Iterator[_Test]:
    with_news = {cell_name(finding) for finding in data["findings"] if finding["new"]}
    yield from (_cell(cell, cell_name(cell) in with_news) for cell in data["cells"])
    yield from map(_finding, data["findings"])
    for path in data.get("pending", ()):
        if path in data.get("slow", ()):
            yield _Test("pending", path, "skipped", "a timeout that was not confirmed")
        else:
            message = "unreduced or not repeatable"
            yield _Test("pending", path, "failure", message, command("run", path))
    if unsaved := data.get("unsaved"):
        message = f"{count(unsaved, 'failure')} had no room in pending/"
        yield _Test("pending", "unsaved", "failure", message)
    for number, error in enumerate(data.get("errors", ()), 1):
        yield _Test("harness", f"error {number}", "error", "a fault in difftest itself", error)
    for problem in data.get("problems", ()):
        name = f"{problem['backend'] or 'the run'} ({problem['owner']})"
        outcome: _Outcome = "failure" if problem["owner"] == "compiler" else "error"
        outcome = "skipped" if problem["known"] else outcome
        yield _Test("problems", name, outcome, problem["message"], problem["traceback"])
    for damage in data.get("unreadable", ()):
        yield _Test("corpus", damage, "skipped", "a damaged file was left out")
    for name, reason in data.get("skipped", {}).items():
        yield _Test("cases", name, "skipped", reason)


def _numbered(tests: Iterator[_Test]) -> Iterator[_Test]:
    """A file's sections can share a name, and some readers keep one test of each name."""
    met: Counter[str] = Counter()
    for test in tests:
        met[test.name] += 1
        yield test._replace(name=f"{test.name} ({met[test.name]})") if met[test.name] > 1 else test


def junit(data: Mapping[str, Any]) -> str:
    tests = list(_numbered(_tests(data)))
    outcomes = Counter(test.outcome for test in tests)
    totals = {
        "name": "difftest",
        "tests": str(len(tests)),
        "failures": str(outcomes["failure"]),
        "errors": str(outcomes["error"]),
        "time": str(data["seconds"]),
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(
        root, "testsuite", totals, skipped=str(outcomes["skipped"]), timestamp=data["started"]
    )
    properties = ElementTree.SubElement(suite, "properties")
    for key in ("programs", "seed", "interrupted"):
        if key in data:
            ElementTree.SubElement(properties, "property", name=key, value=str(data[key]))
    for group, name, outcome, message, details in tests:
        case = ElementTree.SubElement(
            suite, "testcase", classname=f"difftest.{group}", name=visible(name)
        )
        if outcome == "passed":
            ElementTree.SubElement(case, "system-out").text = message
        else:
            ElementTree.SubElement(case, outcome, message=visible(message)).text = visible(details)
    ElementTree.indent(root)
    return f"{_DECLARATION}\n{ElementTree.tostring(root, encoding='unicode')}\n"
