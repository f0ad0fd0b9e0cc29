"""What has been released. Add to these tables, but never change or remove an entry."""

from functools import reduce
from inspect import Parameter, signature

import click
import pytest

import difftest
from difftest import Case, Group, Job, Launch, Module, Ran, read_program
from difftest.cli import commands
from difftest.passes.lower import Lowering
from difftest.passes.pipelines import find_pipeline
from tests.plugins.bench import XOR_CASE, filed

NAMES = """
    BatchError Builder Case Fault Group Job KernelBackend Launch MissingBackendError Module Op Pass
    Program ProgramBackend Ran UnsupportedError UserError Value assert_agree cases compiling
    format_program programs read_program rewrite types
    Blame Control Evidence Reproducer Stage blame_stages failing_sets run_stages subset tool_stage
"""

CALLS = {
    "assert_agree": lambda subject, /, *, backends=..., pipelines=..., seed=..., timeout=...: ...,
    "programs": lambda *, ops=..., types=..., shapes=..., max_ops=..., structured=...: ...,
    "cases": lambda *, ops=..., types=..., shapes=..., max_ops=..., structured=...: ...,
    "types": lambda *, types=..., shapes=...: ...,
    "read_program": lambda text, *, function=...: ...,
    "format_program": lambda program: ...,
    "rewrite": lambda ir, rule: ...,
    "compiling": lambda: ...,
    "Pass": lambda name, run, after=..., before=..., stands_for=..., *, accepts=...: ...,
    "Case": lambda program, inputs: ...,
    "Group": lambda sets, values: ...,
    "Ran": lambda outputs: ...,
    "Fault": lambda kind, message: ...,
    "BatchError": lambda fault: ...,
    "subset": lambda *, ops=..., types=..., shapes=...: ...,
    "Stage": lambda name, together: ...,
    "tool_stage": lambda name, command: ...,
    "run_stages": lambda stages, texts: ...,
    "Blame": lambda name, before=..., after=...: ...,
    "blame_stages": lambda evidence, stages, text, finish: ...,
    "failing_sets": lambda evidence: ...,
    "Evidence.retry": lambda self, options: ...,
    "Control": lambda shows, commands, files=...: ...,
    "Reproducer": lambda kind, files, functions, commands, *, variables=..., local=...: ...,
    "Reproducer.find_control": lambda self, candidates: ...,
    "Reproducer.with_control": lambda self, control: ...,
    "Op.attr": lambda self, name: ...,
    "Builder.cmpi": lambda self, predicate, x, y, /: ...,
    "Builder.select": lambda self, condition, x, y, /: ...,
    "Builder.resize": lambda self, x, bits, /, *, signed=...: ...,
    "Builder.constant": lambda self, value, type, /: ...,
    "Builder.op": lambda self, kind, /, *operands: ...,
    **{
        f"Builder.{name}": lambda self, x, y, /: ...
        for name in ("addi", "subi", "muli", "andi", "ori", "xori", "shli", "shrui", "shrsi")
    },
}

HOOKS = {
    "open": "options settings",
    "survey": "",
    "run": "self jobs",
    "translate": "self subject options",
    "source": "self subject options",
    "unsupported": "self subject",
    "environment": "self scratch",
    "versions": "self",
    "neighbours": "self",
    "blame": "self evidence",
    "export": "self evidence blame",
}
"""Users override these, so not even an optional parameter can be added."""

BACKEND = "varied host_options preload jobs_per_worker isolated compile_only accepts takes"
MEMBERS = {
    "Program": "arguments ops results size",
    "Op": "kind.name operands results flags regions",
    "Value": "id type.bits type.shape type.container type.is_scalar",
    "Case": "program inputs",
    "Group": "sets values",
    "Module": "kernels buffers",
    "kernel": "ops",
    "buffer": "role view.slot",
    "Job": "code options inputs",
    "Launch": "memory offsets lengths sizes items",
    "Ran": "outputs",
    "Stage": "name",
    "Blame": "name before after",
    "KernelBackend": f"{BACKEND} legalising",
    "ProgramBackend": BACKEND,
}

CELLS = "-b --backend -p --pipeline -j --jobs --timeout --batch --memory-mb --config"
STREAM = "--programs --seed --shard --ops --types --shapes --max-ops --sweep --no-sweep"
FLAGS = {
    "fuzz": f"{STREAM} {CELLS} --time --corpus --schedule --reduce-time --reduce-share "
    "--max-pending --scheduler --json --junit --bin --baseline",
    "gen": f"{STREAM} -o --out -b --backend --config",
    "run": f"{CELLS} --function --json --junit --bin",
    "replay": f"{CELLS} --update --corpus --function --json --junit --bin --baseline --bisect",
    "reduce": f"{CELLS} -o --out --reduce-time --function --json --junit --bin",
    "blame": f"{CELLS} --function --bin",
    "export": f"{CELLS} -o --out --function --bin --right",
    "lower": "-p --pipeline --after-each --emit --function --config",
    "list": "--config",
    "report": "-o --out --table --corpus --config",
    "selftest": "--seed --seeds --programs --further --fault --quick --list -j --jobs --json",
}

SETTINGS = """
    backends = ["interp"]
    pipelines = ["bytes"]
    schedule = "fair"
    seed = 1
    ops = ["addi"]
    types = ["i8"]
    shapes = ["scalar"]
    max-ops = 1
    sweep = false
    time = "1m"
    programs = 1
    timeout = 20
    memory-mb = 4096
    jobs = 1
    batch = 1
    scheduler = "tcp://127.0.0.1:8786"
    corpus = "cases"
    reduce-time = "1m"
    reduce-share = 0.5
    max-pending = 1
    [backend.interp]
"""


def member(root, dotted):
    return reduce(getattr, dotted.split("."), root)


def test_names():
    assert set(NAMES.split()) <= set(difftest.__all__)


@pytest.mark.parametrize("name", CALLS)
def test_calls(name):
    released, today = signature(CALLS[name]), signature(member(difftest, name))
    parameters = released.parameters.values()
    by_position = [p.name for p in parameters if p.kind < Parameter.KEYWORD_ONLY]
    by_name = {p.name: p.name for p in parameters if p.kind == Parameter.KEYWORD_ONLY}
    bound = today.bind(*by_position, **by_name).arguments
    for parameter in parameters:
        if parameter.kind == Parameter.POSITIONAL_OR_KEYWORD:
            assert bound[parameter.name] == parameter.name
            assert today.parameters[parameter.name].kind == parameter.kind
    today.bind(*(name for name in by_position if released.parameters[name].default is not ...))


@pytest.mark.parametrize("base", [difftest.KernelBackend, difftest.ProgramBackend])
def test_backend_hooks(base):
    assert {name: " ".join(signature(getattr(base, name)).parameters) for name in HOOKS} == HOOKS
    assert base.__abstractmethods__ <= {"open", "run"}


def test_members():
    program = read_program(XOR_CASE)
    module = Lowering(program).through(find_pipeline("bytes").passes)
    assert isinstance(module, Module)
    samples = {
        "Program": program,
        "Op": program.ops[0],
        "Value": program.results[0],
        "Case": Case(program, ()),
        "Group": Group(1, ()),
        "Module": module,
        "kernel": module.kernels[0],
        "buffer": module.buffers[0],
        "Job": Job("", {}, ()),
        "Launch": Launch,
        "Ran": Ran([]),
        "Stage": difftest.Stage("", list),
        "Blame": difftest.Blame(""),
        "KernelBackend": difftest.KernelBackend,
        "ProgramBackend": difftest.ProgramBackend,
    }
    for name, members in MEMBERS.items():
        assert None not in [member(samples[name], dotted) for dotted in members.split()]


def test_members_of_evidence():
    assert {"case", "subject", "job", "verdict"} <= difftest.Evidence.__annotations__.keys()


def test_triage_commands():
    assert {"list", "show", "merge", "mute", "link", "note"} <= set(
        commands.commands["triage"].commands
    )


@pytest.mark.parametrize("name", FLAGS)
def test_commands_and_flags(name):
    options = [p for p in commands.commands[name].params if isinstance(p, click.Option)]
    flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
    assert set(FLAGS[name].split()) <= flags
    assert {option.name for option in options if option.required} <= {"out"}


def test_settings(bench):
    bench.write("difftest.toml", SETTINGS)
    bench.write("cases/a.mlir", filed("fixed", "interp"))
    assert bench("replay").out.endswith("1 case: 1 passed\n")


def test_pytest_options(pytestconfig):
    for name in ("backend", "pipeline", "config"):
        assert pytestconfig.getoption(f"--difftest-{name}", None) is not None
