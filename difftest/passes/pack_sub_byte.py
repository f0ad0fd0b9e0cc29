"""Elements of 1, 2 and 4 bits share bytes: rows contiguous, element 0 in the low bits.

This changes the buffers. `access-bytes` or `access-words` then changes the kernels to match.
"""

from difftest.ir.module import Buffer, Layout, Module
from difftest.passes.rewrite import lowering


def _packed(buffer: Buffer) -> Buffer:
    if buffer.host.bits not in (1, 2, 4):
        return buffer
    layout = Layout(buffer.host.bits, buffer.host.bits)
    return buffer._replace(host=layout, view=layout, nbytes=layout.nbytes(buffer.elements))


@lowering("pack-sub-byte", after=("outline",), before=("access-bytes",))
def pack_sub_byte(module: Module) -> Module:
    buffers = tuple(map(_packed, module.buffers))
    return module if buffers == module.buffers else module._replace(buffers=buffers)
