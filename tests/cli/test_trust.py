"""A case file cannot choose a program for difftest to execute."""

import pytest

from difftest.engine.cells import trusted
from difftest.errors import UserError
from tests.plugins.bench import filed


@pytest.mark.parametrize("spec", ["mlir:bin=own", "mlir:plain,bin=own", "mlir:plain, bin=own"])
def test_a_recorded_spec_may_not_set_a_host_option(spec):
    with pytest.raises(UserError, match="may not set mlir:bin"):
        trusted(spec)


def test_only_the_host_options_come_from_the_users_own_spec():
    assert trusted("mlir:plain") == "mlir:plain"
    assert trusted("mlir:plain", "mlir:narrowing,bin=own") == "mlir:plain,bin=own"
    assert trusted("mlir", "mlir:bin=own") == "mlir:bin=own"


@pytest.mark.parametrize("field", ["backend", "label"])
def test_no_command_takes_a_host_option_from_a_case_file(bench, field):
    honest = f'"{field}": "mock:wrong'
    bench.write("case.mlir", filed().replace(honest, f"{honest},tool=executed"))
    commands = [
        "run",
        "run -p vector",
        "replay",
        "blame",
        "lower --emit mock",
        "reduce -o out.mlir",
    ]
    for command in commands:
        assert bench(command, "case.mlir").status != 3
        assert not (bench.state / "executed").exists(), command
    assert bench("run -b mock:wrong,tool=executed case.mlir").status == 1
    assert (bench.state / "executed").exists()
