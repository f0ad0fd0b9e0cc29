"""From the options of a SPEC to a setup, and back."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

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
from difftest.kit.pass_lists import PassList, spell_pass_list
from difftest_backends.llvm import emulate, flags, host
from difftest_backends.llvm.builds import LlvmFolder
from difftest_backends.llvm.emit import LOAD_STYLES
from difftest_backends.llvm.settings import Own, plugin_names
from difftest_backends.llvm.targets import (
    TARGETS,
    X86,
    X86_CPUS,
    X86_LEVELS,
    AnyToolchain,
    Runner,
    Setup,
    Target,
)
from difftest_backends.llvm.toolchain import LLVMLITE, Machine

EACH = "each"
LEVELS = ("O0", "O1", "O2", "O3")
_OPTIONS = {
    **dict.fromkeys((*LEVELS, "codegen-only", "compile-only", "explore"), NO_VALUE),
    **flags.OPTIONS,
    "cpu": CPU_NAME,
    "features": Takes(rf"[+-]{NAME}(/[+-]{NAME})*", "a list such as +avx2/-bmi"),
    "load": one_of(LOAD_STYLES),
    "target": one_of(TARGETS),
    "bin": Takes(".+", "a folder"),
    "passes": Takes(".+", "a pass list, with + for each comma"),
    "plugins": Takes(r"[\w./-]+", "the file names of plugins that the settings load"),
}


def choices(options: Options, settings: Mapping[str, Any]) -> list[tuple[Setup, Options]]:
    """A setup for each pass list and level that a SPEC names, with the options that give it."""
    own = Own.read(settings, _OPTIONS)
    names = [name for name in options if name not in _OPTIONS]
    recorded = [name for name in names[:1] if "passes" in options and re.fullmatch(NAME, name)]
    check_options("llvm", options, _OPTIONS | dict.fromkeys(recorded or own.lists, NO_VALUE))
    rest = {name: value for name, value in options.items() if name not in names}
    if "explore" in options and (len(names) > 1 or len(options.keys() & LEVELS) > 1):
        raise UserError("llvm:explore takes at most one level and one pass list")
    found: list[tuple[Setup, Options]] = []
    for name in names or [""]:
        passes = own.pass_list(name, options.get("passes"))
        named = {name: "", **rest} if name else rest
        for setup in setups(rest, own.toolchain(options, passes, name), passes):
            found.append((setup, named))
    return found


def own_lists(options: Options, settings: Mapping[str, Any]) -> list[tuple[Setup, Options]]:
    """`choices` with each list that the settings name."""
    names = Own.read(settings, _OPTIONS).lists
    return [choice for name in names for choice in choices({name: "", **options}, settings)]


def setups(
    options: Options, toolchain: AnyToolchain = LLVMLITE, passes: PassList = ()
) -> list[Setup]:
    target = _target(options)
    machine = _machine(target, options, toolchain)
    runner = _runner(target, machine, "compile-only" in options, toolchain)
    setup = Setup(target, machine, runner, "codegen-only" in options, toolchain, passes)
    usual = (2,) if passes or "explore" in options else (0, 2)
    levels = [level for level, name in enumerate(LEVELS) if name in options]
    found = [setup.at_level(level) for level in levels or usual]
    for each in found:
        for step in each.steps:
            if isinstance(step, str):
                toolchain.require_passes(each.machine, step)
    if machine.flags:
        toolchain.require_flags(machine)
    return found


def varies_cpu(options: Options) -> bool:
    return options.get("cpu") == EACH and "explore" not in options


def on_cpu(setup: Setup, options: Options, cpu: str) -> Setup:
    """With one of `each_cpu`, or with the CPU that `options` name."""
    usual = setup.target.features if options.get("cpu", EACH) == EACH else ""
    features = ",".join(filter(None, (usual, options.get("features", "").replace("/", ","))))
    return setup.changed(setup.machine.level, cpu, features)


def each_cpu(setup: Setup) -> list[str]:
    """Of the target's CPUs, those that the build knows and that run where the setup does."""
    target, tools = setup.target, setup.toolchain
    names = host.runnable_cpus() if setup.runner == "host" else [target.cpu, *target.other_cpus]
    if not isinstance(tools, LlvmFolder):
        return names
    return [n for n in names if not tools.unknown_names(Machine(0, setup.machine.triple, n))]


def _machine(target: Target, options: Options, toolchain: AnyToolchain) -> Machine:
    native = target == host.target()
    machine = Machine(0) if native else Machine(0, target.triple)
    cpu, features = options.get("cpu"), ""
    if cpu == EACH or (cpu is None and "explore" in options):
        cpu, features = target.cpu, target.features
    elif cpu is None:
        cpu, features = _host_cpu(toolchain) if native else (target.cpu, target.features)
    features = ",".join(filter(None, (features, options.get("features", "").replace("/", ","))))
    machine = machine._replace(cpu=cpu, features=features, flags=flags.among(options))
    if options.get("isel", "dag") not in target.selectors:
        raise UserError(f"LLVM has no isel={options['isel']} for {target.name}")
    if isinstance(toolchain, LlvmFolder):
        # It uses no feature that it does not know, so there is no need to turn one off.
        for name in toolchain.unknown_names(machine):
            if not name.startswith("-"):
                raise toolchain.lacks(name, f"it knows no such CPU or feature of {target.name}")
    return machine


def _host_cpu(toolchain: AnyToolchain) -> tuple[str, str]:
    """A build that is older than the host gets the best baseline that the host can run."""
    cpu, features = host.cpu()
    if not isinstance(toolchain, LlvmFolder):
        return cpu, features
    unknown = toolchain.unknown_names(Machine(0, cpu=cpu, features=features))
    if cpu not in unknown:
        return cpu, ",".join(each for each in features.split(",") if each not in unknown)
    levels = X86_LEVELS if host.target() == X86 else ()
    return next((n for n in reversed(levels) if host.can_run(Machine(0, cpu=n))), "generic"), ""


def _target(options: Options) -> Target:
    if "target" in options:
        return TARGETS[options["target"]]
    target = X86 if options.get("cpu") in X86_LEVELS else host.target()
    if target is None:
        raise UserError("the backend llvm does not know this host's architecture; give it target=")
    return target


def _runner(target: Target, machine: Machine, compile_only: bool, tools: AnyToolchain) -> Runner:
    if target == host.target():
        try:
            return "host" if host.can_run(machine) and not compile_only else "nothing"
        except UserError:
            if tools == LLVMLITE:
                raise
            return "nothing"  # The CPU is newer than llvmlite, which judges what the host can run.
    named = ((cpu, "") for cpu in target.other_cpus)
    usual = ((target.cpu, target.features), *target.simpler_cpus, *named)
    if tools == LLVMLITE and (machine.cpu, machine.features) not in usual:
        host.check(machine)
    if compile_only or target.emulator is None:
        return "nothing"
    emulate.require_tools(target.emulator)
    return "qemu"


def spell(level: int, options: Options) -> str:
    rest = {name: value for name, value in options.items() if name not in LEVELS}
    return spell_spec("llvm", rest, LEVELS[level])


def label(setup: Setup, options: Options) -> str:
    """A named pass list is known by its name, and shows a level only if it was given one."""
    is_named = any(name not in _OPTIONS for name in options)
    hidden = ("plugins", "passes") if is_named else ("plugins",)
    shown = {name: value for name, value in options.items() if name not in hidden}
    if "explore" in shown or (setup.passes and not any(name in options for name in LEVELS)):
        return spell_spec("llvm", shown)
    return spell(setup.machine.level, shown)


def recorded(setup: Setup, options: Options) -> str:
    """For a case file: all that shaped the run, and nothing that names a program to execute."""
    plugins = setup.toolchain.plugins if isinstance(setup.toolchain, LlvmFolder) else ()
    own = {
        "passes": spell_pass_list(setup.passes),
        "plugins": plugin_names(plugins) if setup.optimises else "",
    }
    rest = {name: value for name, value in options.items() if name not in ("bin", "explore", *own)}
    named = {name: value for name, value in own.items() if value}
    whole = {**pinned(setup, rest), **named}
    if varies_cpu(options):  # The engine adds each program's.
        whole = {"target": setup.target.name} | {k: v for k, v in whole.items() if k != "cpu"}
    return spell(setup.machine.level, whole)


def pinned(setup: Setup, options: Options) -> Options:
    """`options`, with nothing left for the host to decide."""
    named = {"cpu": setup.machine.cpu, "features": setup.machine.features.replace(",", "/")}
    if setup.target != X86 or setup.machine.cpu not in X86_LEVELS:
        named = {"target": setup.target.name, **named}
    rest = {name: value for name, value in options.items() if name not in named}
    return {name: value for name, value in named.items() if value} | rest


def simpler_cpus(setup: Setup) -> list[Setup]:
    """The setup on CPUs with fewer features, nearest first."""
    level, _, cpu, features, _ = setup.machine
    cpus = setup.target.simpler_cpus
    if setup.target == X86:
        below = X86_LEVELS.index(cpu) + bool(features) if cpu in X86_LEVELS else -1
        below = next((at + 1 for at, names in enumerate(X86_CPUS[:-1]) if cpu in names), below)
        cpus = tuple((name, "") for name in reversed(X86_LEVELS[:below]))
    others = [setup.changed(level, *named) for named in cpus if named != (cpu, features)]
    return [other for other in others if setup.runner != "host" or host.can_run(other.machine)]


def other_targets(setup: Setup) -> list[Setup]:
    """The best-tested targets but the setup's, on their baseline CPUs. They run code if it does."""
    runs, others = setup.runner != "nothing", []
    for target in (X86, TARGETS["aarch64"]):
        options = {LEVELS[setup.machine.level]: "", "target": target.name, "cpu": target.cpu}
        with suppress(MissingBackendError):
            options |= {} if runs else {"compile-only": ""}
            others += setups(options, setup.toolchain)
    return [
        other
        for other in others
        if other.target != setup.target and (other.runner != "nothing") == runs
    ]
