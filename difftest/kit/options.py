"""Checks the options of a SPEC, and spells one."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from difftest.engine.backend import Options
from difftest.errors import UserError


class Takes(NamedTuple):
    """The values of one option."""

    pattern: str
    in_words: str


NAME = r"\w[\w.-]*"
NO_VALUE = Takes("", "no value")
CPU_NAME = Takes(NAME, "a name such as x86-64-v3")


def one_of(choices: Collection[str]) -> Takes:
    in_words = " or ".join(choices) if len(choices) == 2 else f"one of {', '.join(choices)}"
    return Takes("|".join(map(re.escape, choices)), in_words)


def check_options(backend: str, options: Options, known: Mapping[str, Takes]) -> None:
    for name, value in options.items():
        if name not in known:
            choices = f"it takes {', '.join(known)}" if known else "it takes none"
            raise UserError(f"the backend {backend} has no option {name!r}; {choices}")
        pattern, wanted = known[name]
        if not re.fullmatch(pattern, value, re.ASCII):
            raise UserError(
                f"the option {name} of the backend {backend} takes {wanted}, not {value!r}"
            )


def refuse_settings(backend: str, settings: Mapping[str, object]) -> None:
    for key in settings:
        raise UserError(
            f"[backend.{backend}] has no setting {key!r}; "
            f'options go in a SPEC, as in backends = ["{backend}:OPTION"]'
        )


def spell_spec(backend: str, options: Options, *first: str) -> str:
    words = [*first, *(f"{name}={value}" if value else name for name, value in options.items())]
    return f"{backend}:{','.join(words)}" if words else backend
