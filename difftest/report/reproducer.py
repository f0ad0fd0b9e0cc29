"""The text of a bug report, to go with a backend's reproducer."""

import re
from collections.abc import Mapping, Sequence

from difftest.engine.backend import Blame
from difftest.ir.tosa_spec import outside_tosa
from difftest.kit.diagnostics import headline
from difftest.report.difference import describe
from difftest.report.wording import narrowed_to
from difftest.triage.reduce import Failure

_WHAT = {
    "mismatch": "wrong result",
    "crash": "crash",
    "timeout": "compilation or execution does not end",
    "rejected": "a valid program is refused",
}


def fenced(text: str) -> str:
    """A Markdown code block that no text inside it can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text.rstrip()}\n{fence}"


def bug_report(
    failure: Failure,
    blame: Blame,
    right: Sequence[str],
    versions: Mapping[str, str],
    files: Sequence[str],
) -> str:
    verdict, same_input = failure.verdict, f" / {failure.cell.pipeline.name}"
    # Another pipeline gives the compiler another input, which its maintainers do not have.
    configurations = [cell.removesuffix(same_input) for cell in right if cell.endswith(same_input)]
    caveat = outside_tosa(failure.case.program)
    facts = [
        f"configuration: {failure.cell.resolved(failure.seed)}",
        f"first goes wrong in: {blame.name}",
        *([f"narrowed to: {clue}"] if (clue := narrowed_to(blame)) else []),
        *([f"message: {headline(verdict.message)}"] if verdict.kind != "mismatch" else []),
        *(f"right in: {configuration}" for configuration in configurations),
        *(f"{name}: {version}" for name, version in versions.items()),
    ]
    return "\n\n".join(
        [
            f"# {blame.name}: {_WHAT[verdict.kind]}",
            "## To reproduce",
            fenced(
                "sh run.sh          # exits 1 while the fault is there, and 0 once it is gone\n"
                "sh run.sh control  # exits 0; its first line says what it shows"
            ),
            f"The script needs only the compiler's own tools and these files: {', '.join(files)}.",
            "## Expected and observed",
            f"The computation, written as MLIR. It is defined on these inputs. {caveat}".strip(),
            fenced(describe(failure.case, verdict)),
            "## Configuration and versions",
            fenced("\n".join(facts)) + "\n",
        ]
    )
