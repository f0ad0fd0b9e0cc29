"""A build of IREE's compiler, and what its messages mean."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from difftest.engine.backend import Blame, Fault
from difftest.errors import HostError, MissingBackendError, MissingPassError
from difftest.kit.batches import Stopped, place_of_line
from difftest.kit.toolchains import BinFolder, find_program
from difftest.kit.tools import Finished
from difftest_backends.mlir import syntax

COMPILER, RUNNER = "iree-compile", "iree-run-module"
_IN_WHEELS = {COMPILER: "compiler/_mlir_libs", RUNNER: "_runtime_libs"}
_PACKAGES = ("iree-base-compiler", "iree-base-runtime")
_INSTALL = "in a clone, run: pip install '.[iree]'"

_ERROR = re.compile(r"^(?:<stdin>:(\d+):\d+: |<unknown>:0: )?error: (.*)", re.MULTILINE)
_DUMP = re.compile(r"^// -----// IR Dump (?:Before|After) (\w+).*//----- //\n", re.MULTILINE)
_UNCAUGHT = re.compile(r"terminate called .*")
_HOST_PROBLEMS = {
    # The statuses are those of a shell that could not start the linker.
    r"required embedded linker tool.*|Linking failed.* exit code (32256|32512)": (
        f"its linker is missing; {_INSTALL} --force-reinstall"
    ),
    r"failed to generate temporary file": "it cannot write to TMPDIR; set that to another folder",
}

DYNAMIC_TOSA = "this release of IREE takes TOSA only with static shapes"
SUB_BYTE_PORTS = "this release's iree-run-module cannot pass tensors of i2 and i4"
_DYNAMIC_TOSA = """func.func @main(%a: tensor<?xi32>) -> tensor<?xi32> {
  %r = tosa.clz %a : (tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
"""
_SUB_BYTE_COPY = "func.func @main(%a: tensor<2xi4>) -> tensor<2xi4> { return %a : tensor<2xi4> }"
_OWN_SYNTAX = """func.func @packed(%a: tensor<1xi8>) {
  %flagged = arith.shrui %a, %a exact : tensor<1xi8>
  %r = iree_tensor_ext.bitcast %a : tensor<1xi8> -> tensor<8xi1, #iree_encoding.packed_storage>
  return
}
"""

_UNSTABLE = (
    # The op that a message quotes, after the sentence.
    (re.compile(r""": (%\S+ = )?"\w+\.[\w.]+"\(.*"""), ""),
    (re.compile(r"#hal\.executable\.target<.*"), "<target>"),
    (re.compile(r"@[\w$.]+|\bf\d+_dispatch\w*"), "@name"),
    (re.compile(r"%[\w#]+"), "%value"),
    (re.compile(r"\S*/\S+\.(?:cpp|cc|c|h|inc|mlir)(?::\d+)*:? ?"), ""),
    (re.compile(r"\b0x[0-9a-f]{6,}\b"), "<address>"),
)


def stable(message: str) -> str:
    """A message as a case records it: short, and the same in every batch."""
    for pattern, replacement in _UNSTABLE:
        message = pattern.sub(replacement, message)
    return message.strip()


def _package_versions() -> dict[str, str]:
    try:
        return {package: metadata.version(package) for package in _PACKAGES}
    except metadata.PackageNotFoundError as error:
        raise MissingBackendError(f"the backend iree needs {error.name}; {_INSTALL}") from None


@cache
def _native(program: Path) -> Path:
    """A virtual environment's `bin` holds Python launchers, which cost more than a run does."""
    pattern = f"lib/python*/site-packages/iree/{_IN_WHEELS[program.name]}/{program.name}"
    native = min(program.parent.parent.glob(pattern), default=None)
    if native is None or not program.is_file():
        return program
    with program.open("rb") as file:
        return native if b"\nfrom iree." in file.read(1000) else program


@dataclass(frozen=True)
class IreeToolchain(BinFolder):
    programs = (COMPILER, RUNNER)

    is_wheel: bool = False
    """Whether it is the one that is installed beside difftest, whose runtime workers can import."""

    def program(self, name: str) -> Path:
        if self.is_wheel and name == RUNNER:
            from iree._runtime import libs

            return Path(libs.library_path, name)
        return _native(self.folder / name)

    def versions(self) -> Mapping[str, str]:
        runtime = {_PACKAGES[1]: metadata.version(_PACKAGES[1])} if self.is_wheel else {}
        return {**super().versions(), **runtime}

    def libraries(self, name: str) -> list[str]:
        """IREE's programs find their own, in a wheel and in a build tree."""
        return []

    def require(self, target: str) -> None:
        """Raises MissingPassError if the build lacks the target, or is too old for our programs."""
        if not self.is_wheel and (lack := _lack(self, target)):
            raise MissingPassError(f"{self.folder / COMPILER} cannot run iree:{target}: {lack}")

    def has_flag(self, name: str) -> bool:
        return bool(re.search(rf"^ +--iree-{name}[ =]", _help(self), re.MULTILINE))

    def limits(self, flags: tuple[str, ...]) -> frozenset[str]:
        """What older releases refuse by design: `DYNAMIC_TOSA` and `SUB_BYTE_PORTS`."""
        return frozenset() if self.is_wheel else _limits(self, flags)

    def invoke(self, source: str, flags: Sequence[str]) -> Finished:
        quiet = ["--mlir-disable-threading", "--disable-symbolication"]
        # The worker's junk is for the runtime's buffers, and would only slow the compiler.
        done = self.run(COMPILER, [*quiet, *flags, "-"], source, variables={"MALLOC_PERTURB_": "0"})
        for words, problem in _HOST_PROBLEMS.items():
            if done.status and re.search(words, done.log):
                raise HostError(f"iree-compile cannot work here: {problem}")
        return done

    def compile(self, flags: Sequence[str], functions: Sequence[str]) -> list[bytes] | Stopped:
        """The functions share one module, which is the result for each."""
        done = self.invoke("".join(functions), flags)
        if done.status == 0:
            return [done.output] * len(functions)
        errors = _ERROR.findall(done.log)
        suspects = sorted({place_of_line(functions, int(line)) for line, _ in errors if line})
        if done.status > 0 and errors:
            return Stopped(Fault("rejected", stable(errors[0][1])), suspects)
        ending = f"died of {done.ending}" if done.status < 0 else f"exited with {done.status}"
        uncaught = _UNCAUGHT.search(done.log)
        crash = done.crash(f"iree-compile {ending}", said=stable(uncaught[0]) if uncaught else "")
        # A release build dies without a word, so the pass is all that the message can give.
        briefly = [*flags, "--mlir-print-skip-regions"]
        if len(functions) == 1 and (guilty := self.failing_pass(functions[0], briefly)):
            crash = crash._replace(message=f"{crash.message} in {guilty.name}")
        return Stopped(crash, suspects)

    def failing_pass(self, source: str, flags: Sequence[str]) -> Blame | None:
        """The pass that was running at the first error, or at the end, with its input."""
        status, _, log = self.invoke(source, [*flags, "--mlir-print-ir-before-all"])
        error = _ERROR.search(log) if status > 0 else None
        log = log[: error.start()] if error else log.partition("Please report issues")[0]
        dumps = list(_DUMP.finditer(log))
        if status == 0 or not dumps:
            return None
        name = dumps[-1][1].removesuffix("Pass")
        return Blame(f"iree:{name}", before=log[dumps[-1].end() :].strip() + "\n")


@cache
def _help(tools: IreeToolchain) -> str:
    return tools.invoke("", ["--help"]).text


@cache
def _lack(tools: IreeToolchain, target: str) -> str:
    listing = tools.invoke("", ["--iree-hal-list-target-backends"]).text
    if "Registered" in listing and not re.search(rf"^ +{target}(-spirv)?$", listing, re.MULTILINE):
        return "it was built without that target"
    samples = syntax.tosa_in_generic_form("".join(map(syntax.sample, syntax.CHANGES))) + _OWN_SYNTAX
    done = tools.invoke(samples, ["--compile-to=input"])
    error = _ERROR.search(done.log) if done.status == 1 else None
    return f"it is too old to read what difftest writes ({error[2]})" if error else ""


@cache
def _limits(tools: IreeToolchain, flags: tuple[str, ...]) -> frozenset[str]:
    """By the tools' own words, so that a patch that breaks one of these is still found."""
    said = tools.invoke(_DYNAMIC_TOSA, ["--compile-to=input"]).log
    module = [("copy.vmfb", tools.invoke(_SUB_BYTE_COPY, flags).output), ("in.bin", b"\0")]
    call = ["--module=copy.vmfb", "--input=2xi4=@in.bin", "--output=@out.bin"]
    said += tools.run(RUNNER, ["--device=local-sync", *call], files=module).log
    words = {DYNAMIC_TOSA: "cannot be dynamic", SUB_BYTE_PORTS: "cannot be indexed"}
    return frozenset(limit for limit in words if words[limit] in said)


def find_tools(folder: str | Path | None = None) -> IreeToolchain:
    """Those in `folder`, or else those of the installed wheels. Raises MissingBackendError."""
    if folder:
        tools = IreeToolchain(Path(folder).absolute())
        for name in tools.programs:
            if not find_program([name], str(folder)):
                raise MissingBackendError(
                    f"there is no {name} in {folder}; bin= takes the `tools` folder of a build "
                    f"of IREE, or the `bin` folder of an environment with {' and '.join(_PACKAGES)}"
                )
        return tools
    _package_versions()
    from iree.compiler.tools.binaries import find_tool

    try:
        return IreeToolchain(Path(find_tool(COMPILER)).parent, is_wheel=True)
    except ValueError:
        raise MissingBackendError(
            f"iree-compile is missing; {_INSTALL} --force-reinstall"
        ) from None
