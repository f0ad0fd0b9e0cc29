"""Calls a compiled function on every input set, from native code that is not under test.

One caller serves many signatures: every argument is a 64-bit word, and the C calling conventions
let a function ignore those that it does not declare.
"""

from collections.abc import Sequence

from difftest.engine.backend import Launch

Call = tuple[int, Launch]
"""The function's place in its batch, and what to run it on."""


def arity(calls: Sequence[Call]) -> int:
    """A power of two, so that few callers are ever compiled."""
    most = max(len(launch.offsets + launch.sizes + launch.items) for _, launch in calls)
    return max(16, 1 << (most - 1).bit_length())


def describe(launch: Launch, words: int) -> list[int]:
    """The record that `@call_sets` reads: sets, row length, buffers, then the arguments."""
    arguments = launch.offsets + launch.sizes + launch.items
    return [*launch.memory.shape, len(launch.offsets), *arguments, *[0] * (words - len(arguments))]


def caller(words: int) -> str:
    fields = ["sets", "stride", "buffers", *(f"word{at}" for at in range(words))]
    reads = "".join(
        f"  %{name}.at = getelementptr i64, ptr %record, i64 {at}\n"
        f"  %{name} = load i64, ptr %{name}.at\n"
        for at, name in enumerate(fields)
    )
    arguments = "".join(
        f"  %is_buffer{at} = icmp ugt i64 %buffers, {at}\n"
        f"  %base{at} = select i1 %is_buffer{at}, i64 %row, i64 0\n"
        f"  %argument{at} = add i64 %base{at}, %word{at}\n"
        for at in range(words)
    )
    return f"""
define void @call_sets(ptr %function, ptr %record, ptr %memory) nounwind {{
entry:
{reads}
  %first = ptrtoint ptr %memory to i64
  br label %test
test:
  %set = phi i64 [ 0, %entry ], [ %next_set, %call ]
  %row = phi i64 [ %first, %entry ], [ %next_row, %call ]
  %more = icmp ult i64 %set, %sets
  br i1 %more, label %call, label %done
call:
{arguments}
  call void %function({", ".join(f"i64 %argument{at}" for at in range(words))})
  %next_set = add i64 %set, 1
  %next_row = add i64 %row, %stride
  br label %test
done:
  ret void
}}
"""
