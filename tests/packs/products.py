"""Run by a pack's Python: each product that numpy hands to BLAS must equal einsum's, its own."""

import itertools

import numpy as np

SIZES = (1, 2, 5)


def numbers(shape, kind):
    values = np.arange(np.prod(shape)).reshape(shape) * 7 % 11 - 4
    return (values + 1j * (values % 3) if np.dtype(kind).kind == "c" else values).astype(kind)


def layouts(rows, columns, kind):
    large = numbers((2 * rows, 2 * columns), kind)
    yield from (large[:rows, :columns], large[::2, ::2], large[::-2, ::-2])
    yield from (numbers((rows, columns), kind), numbers((columns, rows), kind).T)


def same(found, wanted):
    assert np.array_equal(found, wanted), (found, wanted)


for kind, m, k, n in itertools.product("fdFD", SIZES, SIZES, SIZES):
    for a, b in itertools.product(layouts(m, k, kind), layouts(k, n, kind)):
        row, column = a[0], b[:, 0]
        for product in (np.matmul, np.dot):
            same(product(a, b), np.einsum("ik,kj->ij", a, b))
            same(product(a, a.T), np.einsum("ik,jk->ij", a, a))
            same(product(a.T, a), np.einsum("ki,kj->ij", a, a))
            same(product(a, column), np.einsum("ik,k->i", a, column))
            same(product(row, b), np.einsum("k,kj->j", row, b))
            same(product(row, column), np.einsum("k,k", row, column))
        same(np.matmul(a, b, out=np.full((n, m), np.nan, kind).T), np.einsum("ik,kj->ij", a, b))
        same(np.dot(a[0, 0], b), a[0, 0] * b)
        same(np.vdot(row, column), np.einsum("k,k", row.conj(), column))
        same(np.vecmat(row, b), np.einsum("k,kj->j", row.conj(), b))
        same(np.matvec(a, column), np.einsum("ik,k->i", a, column))
