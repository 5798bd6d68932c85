"""Two operations that numba does not write by itself, in LLVM's portable terms."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
"""Rows given to `row_product` are float32, padded with zeros to a multiple of this."""

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def _row_start(context: Any, builder: Any, signature: Any, arguments: Any, at: int) -> tuple[Any, Any]:
    """The address and length of a row, where arguments `at` and `at + 1` are a C matrix and an index."""
    matrix = context.make_array(signature.args[at])(context, builder, arguments[at])
    row = context.cast(builder, arguments[at + 1], signature.args[at + 1], types.intp)
    width = builder.extract_value(matrix.shape, 1)
    return builder.gep(matrix.data, [builder.mul(row, width)]), width


@intrinsic
def prefetch(typing: Any, matrix: Any, row: Any) -> Any:
    """Ask for both ends of a row to be brought into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start, width = _row_start(context, builder, signature, arguments, 0)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for address in (start, builder.gep(start, [builder.sub(width, width.type(1))])):
            builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)])

    return types.void(matrix, row), generate


@intrinsic
def row_product(typing: Any, out: Any, a: Any, i: Any, b: Any, j: Any, c: Any, k: Any, d: Any, m: Any) -> Any:
    """Set `out = a[i] * b[j] * c[k] * d[m]` and return its sum, added in the same order on any machine."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = context.make_array(signature.args[0])(context, builder, arguments[0])
        rows = [_row_start(context, builder, signature, arguments, at)[0] for at in (1, 3, 5, 7)]
        sums = cgutils.alloca_once_value(builder, _VECTOR([0.0] * LANES))
        width = result.nitems
        with cgutils.for_range_slice(builder, width.type(0), width, width.type(LANES)) as (offset, _):
            target, *sources = (
                builder.bitcast(builder.gep(start, [offset]), _VECTOR.as_pointer())
                for start in (result.data, *rows)
            )
            w, x, y, z = (builder.load(source, align=4) for source in sources)
            product = builder.fmul(builder.fmul(w, x), builder.fmul(y, z))
            builder.store(product, target, align=4)
            builder.store(builder.fadd(builder.load(sums), product), sums)
        total = builder.load(sums)
        for distance in (4, 2, 1):
            partners = ir.VectorType(_INT, LANES)([lane ^ distance for lane in range(LANES)])
            total = builder.fadd(total, builder.shuffle_vector(total, total, partners))
        return builder.extract_element(total, _INT(0))

    return types.float32(out, a, i, b, j, c, k, d, m), generate
