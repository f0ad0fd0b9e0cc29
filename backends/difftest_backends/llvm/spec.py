"""From the options of a SPEC to a setup, and back."""

from contextlib import suppress

from difftest.engine.backend import Options
from difftest.errors import MissingBackendError, UserError
from difftest.kit.options import (
    CPU_NAME,
    NAME,
    NO_VALUE,
    Takes,
    check_options,
    one_of,
    spell_spec,
)
from difftest_backends.llvm import emulate, host
from difftest_backends.llvm.emit import LOAD_STYLES
from difftest_backends.llvm.targets import TARGETS, X86, X86_LEVELS, Runner, Setup, Target
from difftest_backends.llvm.toolchain import Machine

LEVELS = ("O0", "O1", "O2", "O3")
_OPTIONS = {
    **dict.fromkeys((*LEVELS, "codegen-only", "compile-only"), NO_VALUE),
    "cpu": CPU_NAME,
    "features": Takes(rf"[+-]{NAME}(/[+-]{NAME})*", "a list such as +avx2/-bmi"),
    "load": one_of(LOAD_STYLES),
    "target": one_of(TARGETS),
}


def setups(options: Options) -> list[Setup]:
    check_options("llvm", options, _OPTIONS)
    target = _target(options)
    native = target == host.target()
    cpu, features = options.get("cpu"), ""
    if cpu is None:
        cpu, features = host.cpu() if native else (target.cpu, target.features)
    features = ",".join(filter(None, (features, options.get("features", "").replace("/", ","))))
    machine = Machine(0, cpu=cpu, features=features)
    if not native:
        machine = machine._replace(triple=target.triple)
    runner = _runner(target, machine, "compile-only" in options)
    setup = Setup(target, machine, runner, "codegen-only" in options)
    levels = [level for level, name in enumerate(LEVELS) if name in options]
    return [setup.at_level(level) for level in levels or (0, 2)]


def _target(options: Options) -> Target:
    if "target" in options:
        return TARGETS[options["target"]]
    target = X86 if options.get("cpu") in X86_LEVELS else host.target()
    if target is None:
        raise UserError("the backend llvm does not know this host's architecture; give it target=")
    return target


def _runner(target: Target, machine: Machine, compile_only: bool) -> Runner:
    if target == host.target():
        return "host" if host.can_run(machine) and not compile_only else "nothing"
    if (machine.cpu, machine.features) not in ((target.cpu, target.features), *target.simpler_cpus):
        host.check(machine)
    if compile_only or target.emulator is None:
        return "nothing"
    emulate.require_tools(target.emulator)
    return "qemu"


def spell(level: int, options: Options) -> str:
    rest = {name: value for name, value in options.items() if name not in LEVELS}
    return spell_spec("llvm", rest, LEVELS[level])


def pinned(setup: Setup, options: Options) -> Options:
    """`options`, with nothing left for the host to decide."""
    named = {"cpu": setup.machine.cpu, "features": setup.machine.features.replace(",", "/")}
    if setup.target != X86 or setup.machine.cpu not in X86_LEVELS:
        named = {"target": setup.target.name, **named}
    rest = {name: value for name, value in options.items() if name not in named}
    return {name: value for name, value in named.items() if value} | rest


def simpler_cpus(setup: Setup) -> list[Setup]:
    """The setup on CPUs with fewer features, nearest first."""
    level, _, cpu, features = setup.machine
    cpus = setup.target.simpler_cpus
    if setup.target == X86:
        below = X86_LEVELS.index(cpu) + bool(features) if cpu in X86_LEVELS else -1
        cpus = tuple((name, "") for name in reversed(X86_LEVELS[:below]))
    others = [setup.changed(level, *named) for named in cpus if named != (cpu, features)]
    return [other for other in others if setup.runner != "host" or host.can_run(other.machine)]


def other_targets(setup: Setup) -> list[Setup]:
    """The best-tested targets but the setup's, on their baseline CPUs. They run code if it does."""
    runs, others = setup.runner != "nothing", []
    for target in (X86, TARGETS["aarch64"]):
        options = {LEVELS[setup.machine.level]: "", "target": target.name, "cpu": target.cpu}
        with suppress(MissingBackendError):
            others += setups(options if runs else {**options, "compile-only": ""})
    return [
        other
        for other in others
        if other.target != setup.target and (other.runner != "nothing") == runs
    ]
