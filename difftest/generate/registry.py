"""Every production, in a fixed order."""

from difftest.generate import elementwise, tensors, vectors
from difftest.generate.idioms import arithmetic, bits, lanes

PRODUCTIONS = tuple(
    production
    for module in (elementwise, vectors, tensors, arithmetic, bits, lanes)
    for production in module.PRODUCTIONS
)
PRODUCTION_FOR_OP = {
    production.kind.name: production for production in PRODUCTIONS if production.kind
}
