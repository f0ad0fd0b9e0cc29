from difftest.ir.builder import Builder
from difftest.ir.reader import read_program

CLAMPED = read_program("""
func.func @main(%a: vector<3xi4>, %b: vector<3xi4>) -> vector<3xi1> {
  %0 = arith.maxsi %a, %b : vector<3xi4>
  %1 = arith.cmpi ult, %0, %b : vector<3xi4>
  return %1 : vector<3xi1>
}""")


def test_an_op_is_built_by_its_name_with_its_attributes_and_result_type():
    build = Builder(argument.type for argument in CLAMPED.arguments)
    a, b = build.arguments
    less = build.op("arith.cmpi", build.op("arith.maxsi", a, b), b, predicate="ult")
    assert build.program([less]) == CLAMPED
