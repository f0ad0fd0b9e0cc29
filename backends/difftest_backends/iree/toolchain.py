"""A build of IREE's compiler, and what its messages mean."""

import re
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path

from difftest.engine.backend import Blame, Fault
from difftest.errors import HostError, MissingBackendError
from difftest.kit.batches import Stopped, place_of_line
from difftest.kit.toolchains import BinFolder
from difftest.kit.tools import Finished, run_tool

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


class IreeToolchain(BinFolder):
    programs = ("iree-compile",)

    def versions(self) -> Mapping[str, str]:
        return _package_versions()

    def invoke(self, source: str, flags: Sequence[str]) -> Finished:
        quiet = ["--mlir-disable-threading", "--disable-symbolication"]
        command = [str(self.program("iree-compile")), *quiet, *flags, "-"]
        # The worker's junk is for the runtime's buffers, and would only slow the compiler.
        done = run_tool(command, source, variables={"MALLOC_PERTURB_": "0"})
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
        if len(functions) == 1 and (guilty := self.failing_pass(functions[0], flags)):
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


def find_tools() -> IreeToolchain:
    """Those of the installed wheel. Raises MissingBackendError."""
    _package_versions()
    from iree.compiler.tools.binaries import find_tool

    try:
        return IreeToolchain(Path(find_tool("iree-compile")).parent)
    except ValueError:
        raise MissingBackendError(
            f"iree-compile is missing; {_INSTALL} --force-reinstall"
        ) from None
