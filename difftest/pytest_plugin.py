"""The pytest plugin's hooks. Every pytest run loads this, so it imports little until it must."""

from pathlib import Path

import pytest

_OPTIONS = {
    "backend": ("SPEC", "run unfiled cases on this backend; repeatable"),
    "pipeline": ("NAME", "run unfiled cases through this pipeline; repeatable"),
    "config": ("FILE", "the settings file, in place of difftest.toml or pyproject.toml"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("difftest", "difftest case files")
    for name, (metavar, text) in _OPTIONS.items():
        group.addoption(
            f"--difftest-{name}", action="append", default=[], metavar=metavar, help=text
        )


def pytest_configure(config: pytest.Config) -> None:
    # Before xdist starts its workers, so that a bad option is one usage error.
    if _arguments(config):
        from difftest.pytest_cases import CaseRunner

        if error := CaseRunner.of(config, _arguments(config)).error:
            raise pytest.UsageError(error)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".mlir":
        return None
    from difftest.corpus.casefile import is_case_file

    if not is_case_file(file_path) or _is_pending(file_path, parent.session):
        return None
    from difftest.pytest_cases import CaseCollector, CaseRunner

    runner = CaseRunner.of(parent.config, _arguments(parent.config))
    return CaseCollector.from_parent(parent, path=file_path, runner=runner)


def _arguments(config: pytest.Config) -> list[str]:
    """Our options, as the command line spells them."""
    return [
        f"--{name}={value}" for name in _OPTIONS for value in config.getoption(f"difftest_{name}")
    ]


def _is_pending(path: Path, session: pytest.Session) -> bool:
    """Whether a `pending/` lies between the file and the path that pytest was given."""
    from difftest.corpus.store import PENDING

    for step in (path, *path.parents):
        if session.isinitpath(step):
            return False
        if step.name == PENDING:
            return True
    return False
