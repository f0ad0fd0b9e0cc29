"""Every move, in a fixed order."""

from difftest.generate import elementwise, tensors, vectors

MOVES = (*elementwise.MOVES, *vectors.MOVES, *tensors.MOVES)
MOVE_FOR_OP = {move.kind.name: move for move in MOVES if move.kind}
