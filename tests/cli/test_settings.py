import pytest

from difftest.cli.common import duration
from tests.plugins.bench import filed

CELL = 'backends = ["interp"]\npipelines = ["packed"]\n'


def cells(outcome):
    return [(cell["backend"], cell["pipeline"]) for cell in outcome.json["cells"]]


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("difftest.toml", CELL, ""),
        ("pyproject.toml", f"[project]\nname = 'x'\n[tool.difftest]\n{CELL}", ""),
        ("difftest.toml", f"{CELL}[tool.ruff]\njobs = 'any'\n", ""),
        ("difftest.toml", CELL.replace("pipelines", "[tool.difftest]\npipelines"), ""),
        ("ci/night.toml", CELL, "--config ci/night.toml"),
    ],
)
def test_settings_are_defaults_that_the_command_line_overrides(bench, name, text, options):
    bench.write(name, text)
    command = f"run {bench.write('case.mlir')} {options}"
    assert cells(bench.json(command)) == [("interp", "packed")]
    assert cells(bench.json(f"{command} -p i32")) == [("interp", "i32")]


def test_settings_steer_a_campaign(bench):
    bench.write("difftest.toml", f"{CELL}programs = 3\nseed = 5\njobs = 1\ntime = '1h'\n")
    outcome = bench.json("fuzz")
    assert (outcome.json["programs"], outcome.json["seed"]) == (3, 5)
    assert cells(outcome) == [("interp", "packed")]


def test_a_flag_that_the_settings_turn_on_can_be_turned_off(bench):
    def written(folder, options):
        bench(f"gen --programs 1 --seed 1 --out {folder} {options}")
        return list(bench.files(folder).values())

    plain, swept = written("a", ""), written("b", "--sweep")
    bench.write("difftest.toml", "sweep = true\n")
    assert written("c", "--no-sweep") == plain != swept == written("d", "")


def test_a_path_in_the_settings_may_start_with_a_tilde(bench, monkeypatch):
    monkeypatch.setenv("HOME", str(bench.write("home/cases/a.mlir").parents[1].absolute()))
    bench.write("difftest.toml", f"{CELL}corpus = '~/cases'\n")
    assert bench("replay").out.endswith("1 case: 1 passed\n")


def test_settings_do_not_replace_a_recorded_cell(bench):
    bench.write("difftest.toml", CELL)
    assert cells(bench.json("run", bench.write("a.mlir", filed()))) == [("mock:wrong", "bytes")]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("seed = 1\njobs = \n", "2:8: Invalid value"),
        (
            "seed = 1\nbakends = []\n",
            "2:1: bakends: there is no such setting; did you mean backends",
        ),
        ("jobs =\u00a01\n", "1:7: Invalid value (found no-break space)"),
        ("```toml\njobs = 1\n```\n", "1:1: this looks like a Markdown code fence"),
        ("\ncorpus = ''\n", "2:1: corpus: the path is empty"),
        ("jobs = 0\n", "1:1: jobs: 0 is not in the range"),
        ("jobs = [1, 2]\n", "1:1: jobs: expected one value"),
        ("\ntime = 'soon'\n", "2:1: time: 'soon' is not a time"),
        ("uptime = 1\ntime = 'soon'\n", "1:1: uptime: there is no such setting"),
        ("reduce-time = 1\ntime = 'soon'\n", "2:1: time: 'soon' is not a time"),
        ("[pytest]\ntimeout = 9\n[tool.difftest]\ntimeout = 0\n", "4:1: timeout: '0' is not"),
        ("\n[backends.mlir]\nbin = 'own'\n", "2:1: backends: expected a list"),
        ("\n[backend.mlri]\n", "2:1: mlri: there is no such backend; did you mean mlir?"),
        ("jobs = 0\n[tool.x]\njobs = 1\n", "1:1: jobs: 0 is not in the range"),
        ("\njbos = 1\n[tool.x]\n", "2:1: jbos: there is no such setting; did you mean jobs?"),
        ("jobs = 1\n[tool.difftest]\njobs = 2\n", "1:1: jobs: it is set both at the top level"),
        ("\n[tool.Diftest]\njobs = 1\n", "2:1: Diftest: did you mean [tool.difftest]?"),
        ("\nmemory-mb = 0\n", "2:1: memory-mb: 0 is not in the range"),
        ("backend = 'interp'\n", "1:1: backend: expected [backend.NAME] tables"),
    ],
)
def test_a_bad_setting_is_refused_at_its_line(bench, text, error):
    bench.write("difftest.toml", text)
    outcome = bench("fuzz --programs 1")
    assert outcome.status == 2
    assert outcome.err.startswith(f"difftest.toml:{error}")


def test_a_missing_settings_file_is_refused(bench):
    outcome = bench("list --config missing.toml")
    assert (outcome.status, outcome.err.startswith("missing.toml: cannot read")) == (2, True)


def test_durations():
    assert list(map(duration, ["90", "1.5s", "5m", "1h30m", 2])) == [90, 1.5, 300, 5400, 2]


@pytest.mark.parametrize("name", ["interp", "llvm", "opencl", "iree"])
def test_a_backend_refuses_settings_that_it_would_ignore(bench, name):
    bench.write("difftest.toml", f"[backend.{name}]\ncpu = 'x86-64'\n")
    outcome = bench(f"run {bench.write('case.mlir')} -b {name}")
    assert outcome.status == 2
    assert f"[backend.{name}] has no setting 'cpu'" in outcome.err
