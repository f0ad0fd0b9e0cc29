"""Productions for linalg, and for the tensor and vector ops that stand for loop nests."""

from difftest.generate.nests import generics, layouts, products, vectors

PRODUCTIONS = (
    *generics.PRODUCTIONS,
    *products.PRODUCTIONS,
    *layouts.PRODUCTIONS,
    *vectors.PRODUCTIONS,
)
