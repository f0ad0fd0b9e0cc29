"""How large an input may be. Each limit is far above real use, and is checked before any work."""

MAX_FILE_BYTES = 16 * 2**20
MAX_SECTIONS = 2**12
MAX_TOKENS = 2**18
MAX_COMMENTS = 2**14
MAX_CASE_ELEMENTS = 2**25
"""Over all values and all input sets of a case."""
MAX_ELEMENTS = 2**16
MAX_VECTOR_ELEMENTS = 2**12
MAX_RANK = 6
MAX_NESTING = 64
MAX_OPS = 2000
MAX_BITS = 64
MAX_REGION_DEPTH = 12
MAX_ALLOCATED = 2**18
"""The elements of all the buffers that one input set makes. They must fit on a stack."""
MAX_STEPS = 50_000
"""How many ops in regions the reference evaluates for one input set. Past it, a set is dropped."""
MAX_LOOPS = 10
MAX_POINTS = 2**18
"""The loops of one linalg op, and the product of their sizes."""
