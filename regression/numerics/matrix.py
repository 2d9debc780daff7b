"""A model matrix that is never built: it fills a cache-sized chunk of rows at a time, and keeps categories as codes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add, mul
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse

from regression.numerics.arrays import Array
from regression.numerics.threads import CORES, in_parallel, stretches
from regression.numerics.wide import Wide, times_exactly

Result = TypeVar("Result")

CHUNK_CELLS = 250_000
LEAST_CHUNK_ROWS = 2048
MOST_PRECISE_CELLS = 8_000_000
MOST_DENSE_DUMMIES = 6  # Up to here, 0/1 columns in BLAS beat sums by code.


@dataclass(frozen=True)
class Variable:
    """The numbers (transform(values) - centre) * scale, where scale is a power of two."""

    values: Array
    transform: Callable[[Array], Array] | None = None
    centre: float = 0.0
    scale: float = 1.0
    rounding: float = 0.0  # How far the input's last digit moves it, as a share of its size.
    line: int | None = None  # Its own, if the transform gives the (k, m) values of several variables at once.

    def uncentred(self, rows: slice | Array, shared: dict[object, Array] | None = None) -> Array:
        """`shared` keeps a transform's result on these rows for the other variables that it builds."""
        values = self.values[rows]
        if self.transform is None:
            return values
        if self.line is None:
            return self.transform(values.astype(np.float64, copy=False))
        shared = {} if shared is None else shared
        if self.transform not in shared:
            shared[self.transform] = self.transform(values.astype(np.float64, copy=False))
        return np.asarray(shared[self.transform][self.line])

    def with_centre(self, rows: slice | Array, shared: dict[object, Array]) -> tuple[Array, float]:
        """Values, and what is left to subtract. Integers too long for a float (nanoseconds) are centred first."""
        values = self.uncentred(rows, shared)
        if values.dtype == np.int64 and 2**53 <= self.centre < 2**63 and values.min(initial=0) >= 0:
            return values - int(self.centre), 0.0
        return values, self.centre


@dataclass(frozen=True)
class TermBlock:
    """The columns of one term: a product of variables, split by the cells of some categories.

    `columns` has an axis for each category and holds each cell's column, or -1 for none. A power repeats a variable.
    """

    variables: tuple[int, ...]
    categories: tuple[int, ...]
    columns: Array

    @cached_property
    def filled(self) -> Array:
        return self.columns[self.columns >= 0]

    @property
    def is_dense(self) -> bool:
        return len(self.filled) <= MOST_DENSE_DUMMIES


@dataclass(frozen=True)
class Chunk:
    """m rows of a matrix, transposed. `values` is (d + s, m): d dense columns, then one entry a row for s blocks."""

    span: slice
    values: Array
    low: Array | None  # What rounding took from `values`, if the chunk is precise.
    dense_columns: Array  # (d,)
    sparse_columns: list[Array]  # s arrays (m,); -1 where the row is in no column

    def times(self, coefficients: Array) -> Array:
        """Rows times a (p,) vector or a (p, k) matrix, giving (m,) or (k, m)."""
        d = len(self.dense_columns)
        result: Array = coefficients[self.dense_columns].T @ self.values[:d]
        if self.sparse_columns:
            padded = np.concatenate([coefficients, np.zeros_like(coefficients[:1])])
            for columns, values in zip(self.sparse_columns, self.values[d:], strict=True):
                result += padded[columns].T * values
        return result

    def add_transposed_times(self, vector: Array, total: Array) -> None:
        """Add X' v to a (p + 1,) total, whose last entry collects the rows in no column."""
        d = len(self.dense_columns)
        np.add.at(total, self.dense_columns, np.dot(self.values[:d], vector))
        for columns, values in zip(self.sparse_columns, self.values[d:], strict=True):
            np.add.at(total, columns, values * vector)

    def as_sparse(self, width: int) -> Any:
        """(m, width), in compressed rows."""
        count = self.values.shape[1]
        columns = np.vstack([np.repeat(self.dense_columns[:, None], count, axis=1), *self.sparse_columns]).T
        present = columns >= 0
        starts = np.concatenate([[0], present.sum(axis=1).cumsum()])
        return sparse.csr_array((self.values.T[present], columns[present], starts), shape=(count, width))


class _Average(NamedTuple):
    """k more columns, each standing for a weighted average of earlier ones."""

    columns: Array  # (k, levels); -1 for none
    shares: Array  # (levels,)


class _Layout(NamedTuple):
    height: int  # Of a chunk.
    homes: list[int]  # The scratch line of each variable: its own column's if it has one, to save a copy.


@dataclass(frozen=True)
class ModelMatrix:
    """n x p. Variables and codes have `length` entries, of which `rows` picks the n in use (None: all)."""

    variables: tuple[Variable, ...]
    codes: tuple[Array, ...]
    blocks: tuple[TermBlock, ...]
    p: int
    length: int
    rows: Array | None = None
    constant: Array | None = None  # The combination of columns known to be one on every row.
    averages: tuple[_Average, ...] = ()  # What the last columns stand for; see with_average_levels.

    @property
    def n(self) -> int:
        return self.length if self.rows is None else len(self.rows)

    def input_rows(self, positions: Array) -> Array:
        """Where the rows at these positions, among the n in use, are in the variables and codes."""
        return positions if self.rows is None else self.rows[positions]

    def on_input_rows(self, values: Array) -> Array:
        """(n,) values spread over all the input rows, with zero in those not in use."""
        if self.rows is None:
            return values
        spread = np.zeros(self.length)
        spread[self.rows] = values
        return spread

    @cached_property
    def widest_category(self) -> Array:
        """Marks the columns of the widest block that is kept as codes, if there is one. They share no row."""
        marked = np.zeros(self.p, dtype=bool)
        if coded := [block.filled for block in self.blocks if not block.is_dense]:
            marked[max(coded, key=len)] = True
        return marked

    def subset(self, positions: Array) -> "ModelMatrix":
        return replace(self, rows=self.input_rows(positions))

    def without(self, columns: Array) -> "ModelMatrix":
        """With the columns of this mask all zero."""
        gone = np.append(columns, True)
        blocks = (replace(block, columns=np.where(gone[block.columns], -1, block.columns)) for block in self.blocks)
        return replace(self, blocks=tuple(block for block in blocks if len(block.filled)))

    def only(self, blocks: Sequence[TermBlock]) -> "ModelMatrix":
        """With these blocks alone, and none of the variables that they do not need."""
        needed = sorted({variable for block in blocks for variable in block.variables})
        renumbered = tuple(replace(block, variables=tuple(map(needed.index, block.variables))) for block in blocks)
        return replace(self, variables=tuple(self.variables[i] for i in needed), blocks=renumbered)

    def only_columns(self, columns: Array) -> "ModelMatrix":
        """With those outside this mask all zero, and not even worked out."""
        return self.only(self.without(~columns).blocks)

    def beside(self, variable: Variable) -> "ModelMatrix":
        """With two more columns: the constant, then this variable, which is the last dense one."""
        added = TermBlock((), (), np.array(self.p)), TermBlock((len(self.variables),), (), np.array(self.p + 1))
        return replace(self, variables=(*self.variables, variable), blocks=self.blocks + added, p=self.p + 2)

    def with_average_levels(self, shares: Mapping[int, Array]) -> "ModelMatrix":
        """Lets these categories have one more code, after their last: a row spread over the levels by these shares.

        Such rows get columns of their own, for which `extended` works out coefficients. With zero shares they add
        nothing.
        """
        blocks, averages, p = [], list(self.averages), self.p
        for block in self.blocks:
            columns = block.columns
            for axis, category in enumerate(block.categories):
                if category in shares:
                    lines = np.moveaxis(columns, axis, -1)
                    averages.append(_Average(lines.reshape(-1, lines.shape[-1]), shares[category]))
                    added = np.arange(p, p + len(averages[-1].columns)).reshape(lines.shape[:-1])
                    columns, p = np.concatenate([columns, np.expand_dims(added, axis)], axis), p + added.size
            blocks.append(replace(block, columns=columns))
        return replace(self, blocks=tuple(blocks), averages=tuple(averages), p=p)

    def extended(self, coefficients: Array) -> Array:
        """A vector or matrix with a line for each of the model's own columns, followed by those of the averages."""
        for columns, shares in self.averages:
            weights = np.where(columns >= 0, shares, 0.0)
            coefficients = np.concatenate([coefficients, np.einsum("kl,kl...->k...", weights, coefficients[columns])])
        return coefficients

    def folded(self, gradients: Array) -> Array:
        """The transpose of `extended`: shares out the averages' lines among those of the model's own columns."""
        for columns, shares in reversed(self.averages):
            gradients, added = gradients[: -len(columns)].copy(), gradients[-len(columns) :]
            lines, levels = np.nonzero(columns >= 0)
            np.add.at(gradients, columns[lines, levels], (added[lines].T * shares[levels]).T)
        return gradients

    def variances_of_unknown_levels(self, variances: Array) -> Array:
        """(n,): what each row's levels with zero shares add, if each is a new draw with its columns' (p,) variances."""
        own = np.zeros(len(variances))
        for columns, shares in self.averages:
            added = variances[columns].max(axis=1)
            variances = np.append(variances, added)
            own = np.append(own, np.where(shares.any(), own[columns].max(axis=1), added))
        if not own.any():
            return np.zeros(self.n)
        return self.map_rows(lambda chunk: replace(chunk, values=chunk.values**2).times(own))

    def times(self, coefficients: Array) -> Array:
        """X b, as (n,) or (n, k)."""
        coefficients = self.extended(coefficients)
        return self.map_rows(lambda chunk: chunk.times(coefficients).T, coefficients.shape[1:])

    def transposed_times(self, vector: Array) -> Array:
        """X' v, as (p,)."""

        def add_up(chunks: Iterator[Chunk]) -> Array:
            total = np.zeros(self.p + 1)
            for chunk in chunks:
                chunk.add_transposed_times(vector[chunk.span], total)
            return total[:-1]

        return reduce(add, self.in_parts(add_up))

    def map_rows(self, function: Callable[[Chunk], Array], shape: tuple[int, ...] = ()) -> Array:
        """The function's results for each chunk, joined into (n, *shape)."""
        result = np.empty((self.n, *shape))

        def fill(chunks: Iterator[Chunk]) -> None:
            for chunk in chunks:
                result[chunk.span] = function(chunk)

        self.in_parts(fill)
        return result

    def map_lines(self, function: Callable[[Chunk], Sequence[Array]], count: int) -> Array:
        """The same for a function that gives `count` arrays, joined into (count, n)."""
        result = np.empty((count, self.n))

        def fill(chunks: Iterator[Chunk]) -> None:
            for chunk in chunks:
                for line, values in zip(result, function(chunk), strict=True):
                    line[chunk.span] = values

        self.in_parts(fill)
        return result

    def in_parts(self, work: Callable[[Iterator[Chunk]], Result], precise: bool = False) -> list[Result]:
        """Run `work` on the chunks of one stretch of rows for each core that pays its way."""
        cells = self.n * max(self._layout.height, 1)
        # Each part may keep p x p sums of its own.
        parts = max(1, min(CORES, cells // max(2 * CHUNK_CELLS, 8 * self.p**2)))
        return in_parallel(lambda stretch: work(self.chunks(stretch, precise)), stretches(self.n, parts))

    def chunks(self, stretch: range | None = None, precise: bool = False) -> Iterator[Chunk]:
        """The rows in order. Each chunk's memory is reused for the next."""
        stretch, (height, homes) = range(self.n) if stretch is None else stretch, self._layout
        size = max(1, min(len(stretch), self._chunk_rows(precise)))
        dense_columns = np.concatenate([b.filled for b in self.blocks if b.is_dense] or [np.arange(0)])
        scratch = np.zeros((max([height - 1, *homes]) + 1, size))
        for start in stretch[::size]:
            span = slice(start, min(start + size, stretch.stop))
            rows = span if self.rows is None else self.rows[span]
            values = self._read(rows, scratch[:, : span.stop - start], precise)
            sparse_columns = self._multiply_out(rows, values)
            high, low = (values.high, values.low[:height]) if precise else (values, None)
            yield Chunk(span, high[:height], low, dense_columns, sparse_columns)

    def _chunk_rows(self, precise: bool) -> int:
        height = max(self._layout.height, 1)
        if not precise:
            return max(LEAST_CHUNK_ROWS, CHUNK_CELLS // height)
        # Each precise chunk costs several p x p sums, so many levels call for long chunks.
        coded = sum(len(block.filled) for block in self.blocks if not block.is_dense)
        return max(LEAST_CHUNK_ROWS, CHUNK_CELLS // (4 * height), min(coded**2 // 4, MOST_PRECISE_CELLS // height))

    @cached_property
    def _ordered_blocks(self) -> list[TermBlock]:
        return sorted(self.blocks, key=lambda block: not block.is_dense)

    @cached_property
    def _layout(self) -> _Layout:
        height, own = 0, {}
        for block in self._ordered_blocks:
            if len(block.variables) == 1 and not block.categories:
                own[block.variables[0]] = height
            height += len(block.filled) if block.is_dense else 1
        spare = iter(range(height, height + len(self.variables)))
        return _Layout(height, [own[i] if i in own else next(spare) for i in range(len(self.variables))])

    def _read(self, rows: slice | Array, scratch: Array, precise: bool) -> Any:
        """Put each variable on its scratch line."""
        homes = self._layout.homes
        centres = np.zeros((len(scratch), 1))
        shared: dict[object, Array] = {}
        for variable, home in zip(self.variables, homes, strict=True):
            values, centre = variable.with_centre(rows, shared)
            centres[home] = centre * variable.scale
            np.subtract(values, np.float64(0 if precise else centre), out=scratch[home])
            if variable.scale != 1:
                scratch[home] *= variable.scale
        return Wide(scratch) - centres if precise else scratch

    def _multiply_out(self, rows: slice | Array, values: Any) -> list[Array]:
        """Fill each block's lines from the variables, and return the sparse blocks' columns."""
        homes, line, sparse_columns = self._layout.homes, 0, []
        for block in self._ordered_blocks:
            product = reduce(mul, [values[homes[i]] for i in block.variables]) if block.variables else 1.0
            if not block.categories:
                values[line] = product
                line += 1
                continue
            columns = block.columns[tuple(self.codes[i][rows] for i in block.categories)]
            if block.is_dense:
                mask = columns == block.filled[:, None]
                values[line : line + len(mask)] = times_exactly(product, mask) if block.variables else mask
                line += len(mask)
            else:
                values[line] = product
                sparse_columns.append(columns)
                line += 1
        return sparse_columns
