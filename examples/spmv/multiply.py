"""Multiplies random sparse matrices by vectors, and compares with SciPy."""

import numpy as np
from scipy.sparse import csr_array  # type: ignore[import-untyped]
from spmv_host import Device  # type: ignore[import-not-found]

generator = np.random.default_rng(1)
with Device() as device:
    for rows, columns, density in [(1, 1, 1.0), (7, 5, 0.0), (300, 70, 0.1), (90, 40_000, 0.001)]:
        dense = generator.integers(-99, 100, (rows, columns), dtype=np.int32)
        matrix = csr_array(dense * (generator.random(dense.shape) < density))
        x = generator.integers(-99, 100, columns, dtype=np.int32)
        result = device.multiply(
            indptr=matrix.indptr, indices=matrix.indices, data=matrix.data, x=x, rows=rows
        )
        np.testing.assert_array_equal(result.y, matrix @ x, strict=True)
print("all products equal SciPy's")
