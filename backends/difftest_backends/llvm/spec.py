"""From the options of a SPEC to a setup, and back."""

import re

from difftest.engine.backend import Options, reject_unknown
from difftest.errors import UserError
from difftest_backends.llvm import emulate, host
from difftest_backends.llvm.emit import LOAD_STYLES
from difftest_backends.llvm.jit import Machine
from difftest_backends.llvm.targets import TARGETS, X86, X86_LEVELS, Runner, Setup, Target

LEVELS = ("O0", "O1", "O2", "O3")
_SWITCHES = (*LEVELS, "codegen-only", "compile-only")
_NAME = r"\w[\w.-]*"
_VALUES = {
    "cpu": (_NAME, "a name such as x86-64-v3"),
    "features": (rf"[+-]{_NAME}(/[+-]{_NAME})*", "a list such as +avx2/-bmi"),
    "load": ("|".join(LOAD_STYLES), " or ".join(LOAD_STYLES)),
    "target": ("|".join(TARGETS), f"one of {', '.join(TARGETS)}"),
}


def setups(options: Options) -> list[Setup]:
    _check(options)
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


def _check(options: Options) -> None:
    reject_unknown("llvm", options, (*_SWITCHES, *_VALUES))
    for name, value in options.items():
        pattern, wanted = _VALUES.get(name, ("", "no value"))
        if not re.fullmatch(pattern, value, re.ASCII):
            raise UserError(f"the option {name} of the backend llvm takes {wanted}, not {value!r}")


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
    if (machine.cpu, machine.features) not in ((target.cpu, target.features), *target.plainer):
        host.check(machine)
    if compile_only or target.emulator is None:
        return "nothing"
    emulate.require_tools(target.emulator)
    return "qemu"


def spell(level: int, options: Options) -> str:
    rest = (f"{name}={value}" if value else name for name, value in options.items())
    return "llvm:" + ",".join([LEVELS[level], *(part for part in rest if part not in LEVELS)])


def pinned(setup: Setup, options: Options) -> Options:
    """`options`, with nothing left for the host to decide."""
    named = {"cpu": setup.machine.cpu, "features": setup.machine.features.replace(",", "/")}
    if setup.target != X86 or setup.machine.cpu not in X86_LEVELS:
        named = {"target": setup.target.name, **named}
    rest = {name: value for name, value in options.items() if name not in named}
    return {name: value for name, value in named.items() if value} | rest


def plainer(setup: Setup) -> list[Setup]:
    """The setup on CPUs with fewer features, nearest first."""
    level, _, cpu, features = setup.machine
    cpus = setup.target.plainer
    if setup.target == X86:
        below = X86_LEVELS.index(cpu) + bool(features) if cpu in X86_LEVELS else -1
        cpus = tuple((name, "") for name in reversed(X86_LEVELS[:below]))
    others = [setup.changed(level, *named) for named in cpus if named != (cpu, features)]
    return [other for other in others if setup.runner != "host" or host.can_run(other.machine)]
