"""Every move, in a fixed order."""

from difftest.generate import elementwise, tensors, vectors
from difftest.generate.idioms import arithmetic, bits, lanes

MOVES = tuple(
    move
    for module in (elementwise, vectors, tensors, arithmetic, bits, lanes)
    for move in module.MOVES
)
MOVE_FOR_OP = {move.kind.name: move for move in MOVES if move.kind}
