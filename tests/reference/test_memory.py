"""What is undefined in memory and in parallel loops, each beside its nearest defined program."""

import numpy as np
import pytest

from difftest import Group, read_program
from difftest.reference.evaluate import evaluate
from difftest.reference.values import Limit

TEMPLATE = """
!m = memref<4xi8>
!t = tensor<4xi8>
!half = memref<2xi8, strided<[1], offset: ?>>
func.func private @on_stack(%v: vector<4xi8>) -> !m {
  %c0 = arith.constant 0 : index
  %b = memref.alloca() : !m
  vector.store %v, %b[%c0] : !m, vector<4xi8>
  return %b : !m
}
func.func @main(%n: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = arith.constant 9 : i8
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  %t = arith.constant dense<[5, 6, 7, 8]> : !t
  %mask = vector.create_mask %n : vector<4xi1>
  %is_one = arith.cmpi eq, %n, %c1 : index
  %b = memref.alloc() : !m
  vector.store %v, %b[%c0] : !m, vector<4xi8>
  BODY
  return %r : i8
}
"""
LOAD = "%r = memref.load %b[%c1] : !m"
STORE = "memref.store %x, %b[%c0] : !m"
TO_TENSOR = "%u = bufferization.to_tensor %b restrict : !m to !t"
MASKED = "%mask, %v : !m, vector<4xi1>, vector<4xi8>"


def outcomes(body, numbers):
    """For each value of %n, evaluated in one group: the result, or the op at fault and why."""
    program = read_program(TEMPLATE.replace("BODY", body))
    column = np.array(numbers, np.int64).astype(np.uint64)
    results, undefined, _ = evaluate(program, Group(len(numbers), (column,)))
    return [
        f"{program.op_at(undefined[at].op).kind}: {undefined[at].cause}"
        if at in undefined
        else int(results.values[0][at])
        for at in range(len(numbers))
    ]


def if_one(ops):
    return f"scf.if %is_one {{ {ops} }}\n"


def transferred(start):
    return f"""%twice = arith.addi %i, %i : index
      %last = arith.constant 3 : index
      %lanes = vector.transfer_read %o[{start}], %x : !t, vector<2xi8>
      %empty = tensor.empty() : tensor<2xi8>
      %part = vector.transfer_write %lanes, %empty[%c0] : vector<2xi8>, tensor<2xi8>"""


def forall(body, insert):
    return f"""%u = scf.forall (%i) in (%n) shared_outs(%o = %t) -> !t {{
      {body}
      scf.forall.in_parallel {{
        tensor.parallel_insert_slice %part into %o{insert} : tensor<2xi8> into !t
      }}
    }}
    %r = tensor.extract %u[%c1] : !t"""


CASES = {
    "bounds": (
        "%r = memref.load %b[%n] : !m",
        {3: 4, 4: "memref.load: it is out of bounds", -1: "memref.load: it is out of bounds"},
    ),
    "a view aliases its buffer": (
        f"""%half = memref.subview %b[%n] [2] [1] : !m to !half
        memref.store %x, %half[%c1] : !half {LOAD}""",
        {0: 9, 2: 2, 3: "memref.subview: a position is out of bounds"},
    ),
    "a view has bounds of its own": (
        """%half = memref.subview %b[%c0] [2] [1] : !m to !half
        %r = affine.load %half[%n * 2 - 1] : !half""",
        {1: 2, 2: "affine.load: it is out of bounds"},
    ),
    "never written": (
        """%new = memref.alloca() : !m
        memref.store %x, %new[%n] : !m
        %r = scf.for %i = %c0 to %c1 step %c1 iter_args(%kept = %x) -> i8 {
          %y = memref.load %new[%i] : !m
          %sum = arith.addi %kept, %y : i8
          scf.yield %sum : i8
        }""",
        {0: 18, 1: "memref.load: it gives poison or an element never written, which reaches"},
    ),
    "freed": (
        if_one("memref.dealloc %b : !m") + LOAD,
        {0: 2, 1: "memref.load: it reads a buffer that was freed"},
    ),
    "freed twice": (
        LOAD + " memref.dealloc %b : !m " + if_one("memref.dealloc %b : !m"),
        {0: 2, 1: "memref.dealloc: it frees a buffer that was freed"},
    ),
    "a view freed": (
        f"{LOAD} %all = memref.subview %b[0] [4] [1] : !m to !m "
        + if_one("memref.dealloc %all : !m"),
        {0: 2, 1: "memref.dealloc: it frees a view"},
    ),
    "the stack freed": (
        f"{LOAD} %new = memref.alloca() : !m " + if_one("memref.dealloc %new : !m"),
        {0: 2, 1: "memref.dealloc: it frees a buffer on the stack"},
    ),
    "a callee's stack": (
        """%gone = call @on_stack(%v) : (vector<4xi8>) -> !m
        %chosen = arith.select %is_one, %gone, %b : !m
        %r = memref.load %chosen[%c1] : !m""",
        {0: 2, 1: "memref.load: it reads a stack buffer whose region has ended"},
    ),
    "too much memory": (
        f"{LOAD} affine.for %i = 0 to %n {{ %big = memref.alloca() : memref<65536xi8> }}",
        {3: 2, 4: "memref.alloca: the buffers are over the limit of 262144 elements"},
    ),
    "an overlapping copy": (
        f"""%from = memref.subview %b[%n] [2] [1] : !m to !half
        %to = memref.subview %b[%c0] [2] [1] : !m to !half
        memref.copy %from, %to : !half to !half {LOAD}""",
        {2: 4, 1: "memref.copy: the buffers overlap"},
    ),
    "a write after to_tensor": (
        f"{TO_TENSOR} {if_one(STORE)} {LOAD}",
        {0: 2, 1: "memref.store: it writes a buffer that a tensor was made from"},
    ),
    "a read after a writable tensor": (
        if_one(TO_TENSOR.replace("restrict", "restrict writable")) + LOAD,
        {0: 2, 1: "memref.load: it reads a buffer that a writable tensor was made from"},
    ),
    "restrict twice": (
        f"{if_one(TO_TENSOR)} {TO_TENSOR} {LOAD}",
        {0: 2, 1: "bufferization.to_tensor: another restrict op has the same buffer"},
    ),
    "a tensor that outlives the stack": (
        """%u = scf.if %is_one -> !t {
          %new = memref.alloca() : !m
          memref.copy %b, %new : !m to !m
          %w = bufferization.to_tensor %new restrict : !m to !t
          scf.yield %w : !t
        } else { scf.yield %t : !t }
        %new = memref.alloca() : !m
        bufferization.materialize_in_destination %u in writable %new : (!t, !m) -> ()
        %kept_here = bufferization.to_tensor %new restrict : !m to !t
        %r = tensor.extract %kept_here[%c1] : !t""",
        {0: 6, 1: "bufferization.to_tensor: the tensor may outlive its stack buffer"},
    ),
    "a write to a tensor's buffer": (
        "%own = bufferization.to_buffer %t : !t to !m "
        + if_one(STORE.replace("%b", "%own"))
        + LOAD.replace("%b", "%own"),
        {0: 6, 1: "memref.store: it writes a tensor's own buffer"},
    ),
    "a tensor's buffer reused": (
        "%own = bufferization.to_buffer %t read_only : !t to !m "
        + if_one("%u = tensor.insert %x into %t[%c1] : !t")
        + LOAD.replace("%b", "%own"),
        {0: 6, 1: "memref.load: it reads a tensor's own buffer, which a later op may have"},
    ),
    "a masked store": (
        f"vector.maskedstore %b[%c1], {MASKED} {LOAD}",
        {0: 2, 3: 1, 4: "vector.maskedstore: it is out of bounds"},
    ),
    "a masked transfer": (
        "vector.transfer_write %v, %b[%c1], %mask {in_bounds = [true]} : vector<4xi8>, !m " + LOAD,
        {0: 2, 3: 1, 4: "vector.transfer_write: a position is out of bounds"},
    ),
    "a scatter": (
        """%at = arith.constant dense<[2, 0, -1, 0]> : vector<4xi4>
        vector.scatter %b[%c1] [%at], %mask, %v : !m, vector<4xi4>, vector<4xi1>, vector<4xi8>
        %r = memref.load %b[%c0] : !m""",
        {2: 1, 3: 3, 4: "vector.scatter: two lanes write one element"},
    ),
    "threads that write one element": (
        f"scf.forall (%i) in (%n) {{ {STORE} }} {LOAD}",
        {1: 2, 2: "memref.store: it races with another thread of a forall"},
    ),
    "a thread that reads what a later one writes": (
        f"""scf.forall (%i) in (3) {{
          %own = memref.alloca() : memref<i8>
          %y = memref.load %b[%n] : !m
          memref.store %y, %own[] : memref<i8>
          memref.store %y, %b[%i] : !m
        }} {LOAD}""",
        {3: 4, 2: "memref.store: it races with another", 0: "memref.load: it races with another"},
    ),
    "overlapping inserts": (
        forall("%part = tensor.splat %x : tensor<2xi8>", "[%i] [2] [1]"),
        {0: 6, 1: 9, 2: "scf.forall: two parallel inserts overlap"},
    ),
    "interleaved inserts": (
        forall("%part = tensor.splat %x : tensor<2xi8>", "[%i] [2] [2]"),
        {1: 6, 2: 9},
    ),
    "another thread's slice": (
        forall("%part = tensor.extract_slice %o[0] [2] [2] : !t to tensor<2xi8>", "[%i] [2] [2]"),
        {1: 6, 2: "scf.forall: a thread uses shared elements that it does not insert"},
    ),
    "a transfer of a thread's own elements": (
        forall(transferred("%twice"), "[%twice] [2] [1]"),
        {1: 6, 2: 6},
    ),
    "a transfer of another thread's": (
        forall(transferred("%i"), "[%twice] [2] [1]"),
        {1: 6, 2: "scf.forall: a thread uses shared elements that it does not insert"},
    ),
    "a transfer of the whole shared tensor": (
        forall(
            """%lanes = vector.transfer_read %o[%c0], %x : !t, vector<4xi8>
            %part = tensor.splat %x : tensor<2xi8>""",
            "[0] [2] [1]",
        ),
        {0: 6, 1: "scf.forall: a thread uses shared elements that it does not insert"},
    ),
    "a transfer that runs past the end": (
        forall(transferred("%last"), "[2] [2] [1]"),
        {1: 6},
    ),
    "an affine overflow": (
        """%i = affine.apply affine_map<(d0) -> (d0 * 4 mod 3)>(%n)
        %r = memref.load %b[%i] : !m""",
        {-1: 3, 2**59: 3, 2**61: "affine.apply: the affine expression may overflow"},
    ),
    "sizes that differ among the sets": (
        """%bytes = arith.index_cast %n : index to i8
        %size = arith.index_cast %bytes : i8 to index
        %new = memref.alloc(%size) : memref<?xi8>
        %found = memref.dim %new, %c0 : memref<?xi8>
        %r = arith.index_cast %found : index to i8""",
        {2: 2, 0: "memref.alloc: the sizes [0] must give", 5: 5},
    ),
    "a bad size on one branch": (
        if_one("%new = memref.alloc(%c0) : memref<?xi8>") + LOAD,
        {0: 2, 1: "memref.alloc: the sizes [0] must give"},
    ),
    "a long loop": (
        f"affine.for %i = 0 to %n {{ {STORE} }} {LOAD}",
        {9: 2, 10**12: "affine.for: the loop is over the limit of 50000 steps"},
    ),
}


@pytest.mark.parametrize(("body", "expected"), CASES.values(), ids=CASES)
def test_each_input_set_is_judged_by_itself(body, expected):
    found = outcomes(body, list(expected))
    shortened = [
        got[: len(wanted)] if isinstance(got, str) and isinstance(wanted, str) else got
        for got, wanted in zip(found, expected.values(), strict=True)
    ]
    assert shortened == list(expected.values())


def test_what_an_op_reads_of_a_whole_shared_tensor_is_beyond_the_reference():
    body = """%sum = arith.addi %o, %o : !t
      %part = tensor.extract_slice %sum[0] [2] [1] : !t to tensor<2xi8>"""
    program = read_program(TEMPLATE.replace("BODY", forall(body, "[0] [2] [1]")))
    (undefined,) = evaluate(program, Group(1, (np.ones(1, np.uint64),))).undefined.values()
    assert isinstance(undefined.cause, Limit)


def test_no_input_sets_give_no_results_even_of_a_value_that_may_hold_poison():
    program = read_program("""func.func @main(%a: i8) -> tensor<2xi8> {
      %r = tensor.empty() : tensor<2xi8>
      return %r : tensor<2xi8>
    }""")
    results, undefined, _ = evaluate(program, Group(0, (np.zeros(0, np.uint64),)))
    assert (results.values[0].shape, undefined) == ((0, 2), {})
