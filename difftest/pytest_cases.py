"""Case files as pytest's tests: one for each case and cell."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import click
import pytest

from difftest.campaign.check import Check, Planner, Result, run_on
from difftest.campaign.plan import Rig
from difftest.cli.common import cell_options, make_rig
from difftest.corpus.store import Entry, load_entries
from difftest.engine.cells import DEFAULT_BACKENDS, Cell
from difftest.errors import MissingBackendError, UserError
from difftest.report.difference import describe
from difftest.report.wording import visible

_RUNNER = pytest.StashKey["CaseRunner"]()


@click.command()
@cell_options
def _read_rig(**given: Any) -> Rig:
    return make_rig(**given)


class CaseRunner:
    """Knows the selected cells, and runs each test together with those that will follow it."""

    def __init__(self, arguments: list[str]) -> None:
        self.error, self.rig = "", Rig()
        self.cells: dict[str, Cell | str] = {}
        """By test name: a selected cell, or the reason why this host cannot run it."""
        try:
            self.rig = _read_rig.main(arguments, "difftest", standalone_mode=False)
            for spec in self.rig.backends or DEFAULT_BACKENDS:
                self.cells |= self._cells_of(spec)
        except (UserError, click.ClickException) as error:
            self.error = visible(str(error))
        self.planner, self.session = Planner(self.rig), self.rig.session()
        self._ahead: dict[CaseTest, Result] = {}

    @staticmethod
    def of(config: pytest.Config, arguments: list[str]) -> "CaseRunner":
        if _RUNNER not in config.stash:
            config.stash[_RUNNER] = runner = CaseRunner(arguments)
            config.add_cleanup(runner.session.close)
        return config.stash[_RUNNER]

    def _cells_of(self, spec: str) -> dict[str, Cell | str]:
        try:
            cells = replace(self.rig, backends=(spec,)).cells()
        except MissingBackendError as error:
            return {spec: str(error)}
        return {f"{cell.backend.label}/{cell.pipeline.name}": cell for cell in cells}

    def result(self, test: "CaseTest") -> Result:
        if test not in self._ahead:
            due = (other for other in self._following(test) if other not in self._ahead)
            tests = [test, *islice(due, self.rig.batch - 1)]
            results = run_on(self.session, [other.check for other in tests])
            self._ahead.update(zip(tests, results, strict=True))
        return self._ahead.pop(test)

    def _following(self, test: "CaseTest") -> Iterator["CaseTest"]:
        """Those on the same backend. xdist too hands a worker tests that are next to each other."""
        items, backend = test.session.items, test.check.cell.backend
        for item in items[items.index(test) + 1 :]:
            if isinstance(item, CaseTest) and item.check.cell.backend is backend:
                yield item


class CaseCollector(pytest.File):
    def __init__(self, *, runner: CaseRunner, **node: Any) -> None:
        super().__init__(**node)
        self.runner = runner

    def collect(self) -> Iterator[pytest.Item]:
        if self.runner.error:
            raise self.CollectError(self.runner.error)
        try:
            entries = load_entries([self.path])
        except UserError as error:
            raise self.CollectError(visible(str(error))) from None
        for number, entry in enumerate(entries, 1):
            prefix = f"case{number}/" * (len(entries) > 1)
            for name, check in self._checks(entry):
                if isinstance(check, str):
                    yield Unrunnable.from_parent(self, name=prefix + name, reason=check)
                else:
                    yield CaseTest.from_parent(
                        self, name=prefix + name, check=check, runner=self.runner
                    )

    def _checks(self, entry: Entry) -> Iterator[tuple[str, Check | str]]:
        if entry.record is None:
            for name, cell in self.runner.cells.items():
                yield name, cell if isinstance(cell, str) else Check(entry, cell)
            return
        name = visible(f"{entry.record.cell.label}/{entry.record.cell.pipeline}")
        try:
            yield name, self.runner.planner.recorded(entry)
        except UserError as error:
            self.runner.planner.require_good_settings(entry)
            yield name, str(error)


class _InFile(pytest.Item):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}::{self.name}"


class Unrunnable(_InFile):
    def __init__(self, *, reason: str, **node: Any) -> None:
        super().__init__(**node)
        self.reason = visible(reason)

    def runtest(self) -> None:
        pytest.skip(self.reason)


class CaseTest(_InFile):
    def __init__(self, *, check: Check, runner: CaseRunner, **node: Any) -> None:
        super().__init__(**node)
        self.check, self.runner = check, runner
        if check.entry.is_open or check.entry.is_muted:
            # As in `replay`, a finding that has been mended is no failure.
            reason = f"open finding: {check.entry.file.title}".rstrip(": ")
            self.add_marker(
                pytest.mark.xfail(
                    reason=visible(reason), raises=pytest.fail.Exception, strict=False
                )
            )

    def runtest(self) -> None:
        result = self.runner.result(self)
        verdict = result.verdict
        if verdict.kind == "unsupported":
            pytest.skip(visible(f"unsupported: {verdict.message}"))
        if verdict.failed:
            account = describe(self.check.entry.file.case, verdict)
            if self.check.entry.is_open and not result.is_known:
                raise AssertionError(f"the open case fails in a new way\n{visible(account)}")
            pytest.fail(f"{verdict.kind} in {self.name}\n{account}", pytrace=False)
