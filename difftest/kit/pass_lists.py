"""A user's pass lists and tools: from the settings, into a SPEC and back."""

import re
import shlex
import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from difftest.engine.backend import Fault
from difftest.errors import MissingBackendError, UserError
from difftest.kit.options import NAME
from difftest.kit.settings import BackendTable, is_word
from difftest.kit.stages import Stage, Text
from difftest.kit.tools import run_tool

_FORMS = 'a pass list as a string, { command = ["./my-opt", "-S"] }, or a list of those'
_TOOL = "tool:"
_READABLE = " !\"#$&'()*,/:;<=>?@[]^{|}"


class UserTool(NamedTuple):
    """A program that reads IR on standard input, and writes IR on standard output."""

    name: str
    """For blame: its file's name, or that of the script which it runs."""
    command: tuple[str, ...]
    folder: Path
    """Where it runs: beside the settings file."""

    def require(self) -> None:
        program = self.command[0]
        if not shutil.which(self.folder / program if "/" in program else program):
            where = f"in {self.folder}" if "/" in program else "on PATH"
            raise MissingBackendError(f"the settings name {program}, which is no program {where}")

    def apply(self, text: str) -> Text:
        done = run_tool(self.command, text, folder=self.folder)
        if done.status:
            return done.failure(self.name)
        if not done.output.strip() or b"\0" in done.output:
            return Fault("rejected", f"{self.name} wrote no IR as text on its standard output")
        return done.text

    def _apply_to_each(self, texts: Sequence[str]) -> list[Text]:
        return [self.apply(text) for text in texts]

    def stage(self) -> Stage:
        """One process for each text."""
        return Stage(self.name, self._apply_to_each)

    def shell(self) -> str:
        """For a reproducer."""
        return f"cd {shlex.quote(str(self.folder))} && {shlex.join(self.command)}"


def tool_stage(name: str, command: Sequence[str]) -> Stage:
    """A program that reads text on standard input and writes text, run in the current folder."""
    return UserTool(name, tuple(command), Path.cwd()).stage()


Step = str | UserTool
"""Passes in the compiler's own syntax, or a tool."""
PassList = tuple[Step, ...]


def _tool(table: BackendTable, key: str, command: object) -> UserTool:
    if not isinstance(command, list) or not command or not all(map(is_word, command)):
        raise table.error(key, 'command takes a list of strings, such as ["./my-opt", "-S"]')
    program = str(table.locate(command[0])) if command[0].startswith("~") else command[0]
    scripts = [word for word in command[1:2] if "/" not in program and _is_file(table, word)]
    name = re.sub(r"[^\w.-]", "-", Path(*scripts or [program]).name, flags=re.ASCII)
    return UserTool(name, (program, *command[1:]), table.folder)


def _is_file(table: BackendTable, word: str) -> bool:
    return len(word) < 256 and table.locate(word).is_file()


def read_pass_list(table: BackendTable, key: str, value: object) -> PassList:
    """`key` says where `value` stands, for errors."""
    steps: list[Step] = []
    for step in value if isinstance(value, list) and value else [value]:
        if isinstance(step, str) and is_word(step):
            steps.append(step.strip())
        elif isinstance(step, Mapping) and list(step) == ["command"]:
            steps.append(_tool(table, key, step["command"]))
        else:
            raise table.error(key, f"expected {_FORMS}")
    return tuple(steps)


def read_pass_lists(table: BackendTable, reserved: Collection[str]) -> dict[str, PassList]:
    """`[backend.NAME.pipelines]`. A list's name becomes an option, so it may not be `reserved`."""
    lists = table.values.get("pipelines", {})
    if not isinstance(lists, Mapping):
        raise table.error("pipelines", f"expected a table that gives each name {_FORMS}")
    for name in lists:
        if name in reserved:
            raise table.error("pipelines", f"a pass list may not have the built-in name {name!r}")
        if not re.fullmatch(NAME, name, re.ASCII):
            cause = f"a pass list needs a name such as my-passes, not {name!r}"
            raise table.error("pipelines", cause)
    return {name: read_pass_list(table, f"pipelines.{name}", lists[name]) for name in lists}


def spell_pass_list(steps: PassList) -> str:
    """As an option's value. `+` stands for the comma, which would end the option.

    `++` parts two steps. Only a tool's name is written, so that a case cannot choose a command.
    """
    text = ",,".join(step if isinstance(step, str) else _TOOL + step.name for step in steps)
    return quote(re.sub(r"\s*\n\s*", " ", text), safe=_READABLE).replace(",", "+")


def recorded_pass_list(spelled: str, own: PassList = ()) -> PassList:
    """Reads `spell_pass_list`'s text, or a percent-encoded list.

    `own` is the list of the same name in the settings, which alone supplies the tools.
    """
    tools = [step for step in own if isinstance(step, UserTool)]
    text = unquote(spelled.replace("+", ","))
    if not is_word(text):
        raise UserError(f"{spelled!r} is not a pass list")
    steps: list[Step] = []
    for part in text.split(",,"):
        name = part.removeprefix(_TOOL)
        if name == part:
            steps.append(part)
        elif tools and tools[0].name == name:
            steps.append(tools.pop(0))
        else:
            raise MissingBackendError(
                f"the pass list runs the tool {name}, and only the settings may give its command; "
                "use --config with the file that has this list"
            )
    return tuple(steps)


def require_tools(steps: PassList) -> None:
    for step in steps:
        if isinstance(step, UserTool):
            step.require()
