"""What the user brings: a build of LLVM, plugins, pass lists and tools."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from difftest.engine.backend import Options
from difftest.errors import MissingBackendError, UserError
from difftest.kit.pass_lists import PassList, read_pass_lists, recorded_pass_list, require_tools
from difftest.kit.settings import BackendTable
from difftest_backends.llvm import builds
from difftest_backends.llvm.passes import is_explored
from difftest_backends.llvm.targets import AnyToolchain
from difftest_backends.llvm.toolchain import LLVMLITE

_MAY_NAME_A_FILE = re.compile(r"[^\w\s,;=()<>-]")
"""`opt` runs in an empty folder, which a word with no slash or dot cannot leave."""


def plugin_names(plugins: Collection[Path]) -> str:
    """As a case records them."""
    return "/".join(re.sub(r"[^\w.-]", "-", each.name, flags=re.ASCII) for each in plugins)


class Own(NamedTuple):
    """`[backend.llvm]` in the settings."""

    folder: Path | None = None
    plugins: tuple[Path, ...] = ()
    lists: Mapping[str, PassList] = {}

    @classmethod
    def read(cls, settings: Mapping[str, Any], reserved: Collection[str]) -> "Own":
        table = BackendTable("llvm", settings, ("bin", "plugins", "pipelines"))
        return cls(table.path("bin"), table.files("plugins"), read_pass_lists(table, reserved))

    def pass_list(self, name: str, recorded: str | None) -> PassList:
        """A SPEC may come from a stranger's case file, so only the settings may name files."""
        own = self.lists.get(name, ())
        steps = recorded_pass_list(recorded, own) if recorded else own
        trusted = ",".join(step for step in own if isinstance(step, str))
        for step in steps:
            if isinstance(step, str) and _MAY_NAME_A_FILE.search(step) and step not in trusted:
                raise UserError(
                    f"the pass list {step!r} may name a file; "
                    f"if you trust it, add it to [backend.llvm.pipelines] as {name}"
                )
        require_tools(steps)
        return steps

    def toolchain(self, options: Options, steps: PassList, list_name: str) -> AnyToolchain:
        """A user's passes need the `opt` on PATH. llvmlite runs only those that exploring draws."""
        loaded = plugin_names(self.plugins).split("/")
        for name in filter(None, options.get("plugins", "").split("/")):
            if name not in loaded:
                raise MissingBackendError(
                    f"it needs the plugin {name}, which only `plugins` in [backend.llvm] may "
                    "load; use --config with the file that has it"
                )
        folder = Path(options["bin"]).expanduser() if "bin" in options else self.folder
        if folder:
            return builds.in_folder(folder.absolute(), self.plugins)
        lists = [step for step in steps if isinstance(step, str)]
        needs_opt = self.plugins or any(list_name or not is_explored(step) for step in lists)
        return builds.on_path(self.plugins) if needs_opt else LLVMLITE
