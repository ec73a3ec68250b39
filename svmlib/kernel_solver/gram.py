"""The Gram matrix K in bounded memory.

A row is computed when it is first needed, so a point that never gets a multiplier never costs one.
When the cache is full, the rows that have been unused for longest make room.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from svmlib.inputs import Floats, Ints

CACHE = 2**26  # entries, or 512 MB: all of K for up to 8,192 points
BLOCK = 2**16  # entries worked on at once, few enough to stay in the processor's cache
FEW = 128  # a block of so few points is read from the cache, whatever its entries cost
SHORT = 1024  # and so is any block, if the rows are no longer than this
MANY_FEATURES = 50  # from here on, single rows cost much more than their share of all K
FEATURES_PER_READ = 40  # an inner product of this length takes as long as reading one entry

Rows = Callable[[Ints], Floats]
"""From row numbers to those rows of K, in some columns that were fixed before."""


class Product(Protocol):
    """What the certificate needs to know of K."""

    diagonal: Floats

    def times(self, vector: Floats) -> Floats:
        """K @ vector."""


class Matrix(Product, Protocol):
    """What pivots and Newton's method need to know of K as well."""

    def block(self, indices: Ints) -> Floats:
        """A copy of the square part of K with these rows and columns."""

    def entries(self, rows: Ints, columns: Ints) -> Floats:
        """The part of K in a few rows, which will be needed again, and in these columns."""

    def product_among(self, indices: Ints) -> Callable[[Floats], Floats]:
        """The function that multiplies a vector by that square part."""

    def products_per_factor(self, size: int) -> float:
        """How many such products cost as much as factorising a part of this size."""


class Cached(Matrix, Protocol):
    """What SMO needs to know of K as well."""

    n: int
    source_size: int  # the n of the whole, of which this may be a part
    capacity: int  # how many rows the cache holds

    def among(self, indices: Ints, share: bool = False) -> "Cached":
        """The Gram matrix of some of the points."""


class Gram:
    """K, of which ``against(columns)(rows)`` computes any part.

    One entry costs about as much as an inner product of ``features`` numbers.
    """

    def __init__(self, against: Callable[[Ints], Rows], diagonal: Floats, features: int) -> None:
        self._against, self.diagonal, self._features = against, diagonal, features
        self.n = self.source_size = len(diagonal)
        self.capacity = min(self.n, max(1, CACHE // self.n))
        self._whole_rows: Rows | None = None
        self._empty()

    def times(self, vector: Floats) -> Floats:
        """K @ vector."""
        used = vector.nonzero()[0]
        slots = self._slot[used]
        held = slots >= 0
        product = self._combine(slots[held], vector[used[held]])
        if not held.all():
            for rows in self._batches(used[~held], self.n):
                product += vector[rows] @ self._compute(rows)
        return product

    def block(self, indices: Ints) -> Floats:
        """A copy of the square part of K with these rows and columns."""
        size = len(indices)
        if self.n == self.capacity and 4 * size > 3 * self.n:
            return self.entries(indices, indices)
        # Scattered entries are slow to read from memory, so cheap ones are computed again.
        costly = self._features > FEATURES_PER_READ * min(self.n / size, 8)
        read = costly or size <= FEW or self.n <= SHORT
        if read and self._slot[indices].min() >= 0:
            return self.entries(indices, indices)
        block, compute = np.empty((size, size)), self._against(indices)
        for places in self._batches(np.arange(size), size):
            block[places] = compute(indices[places])
        return block

    def picked(self, rows: Ints, columns: Ints) -> Floats:
        """For each of these rows, the entries in its row of ``columns``. K must fit the cache."""
        self._hold(np.arange(self.n) if self._features >= MANY_FEATURES else rows)
        return self._rows.take(columns + self.n * self._slot[rows, None])

    def product_among(self, indices: Ints) -> Callable[[Floats], Floats]:
        """The function that multiplies a vector by ``block(indices)``."""
        if len(indices) <= most_in_a_block() and not self.n / 2 < len(indices) <= self.capacity:
            return self.block(indices).dot

        def product(vector: Floats) -> Floats:
            spread = np.zeros(self.n)
            spread[indices] = vector
            return self.times(spread)[indices]

        return product

    def products_per_factor(self, size: int) -> float:
        """A factorisation takes size/6 times the arithmetic, but waits much less for memory."""
        return size / 40 if size <= most_in_a_block() else np.inf

    def among(self, indices: Ints, share: bool = False) -> "Gram":
        """The Gram matrix of some of the points, which may repeat.

        A part that shares takes its rows from this cache, so that each is computed once for all
        parts. It always does so if the cache can hold all of K. Otherwise this cache is emptied,
        to make room for that of the part.
        """
        if np.array_equal(indices, np.arange(self.n)):
            return self

        def against(columns: Ints) -> Rows:
            compute = self._against(indices[columns])
            return lambda rows: compute(indices[rows])

        part = Gram(against, self.diagonal[indices], self._features)
        part.source_size = self.source_size
        if share or self.capacity == self.n:
            part._whole_rows = lambda rows: self.entries(indices[rows], indices)
        else:
            self._empty()
        return part

    def _empty(self) -> None:
        self._rows = np.empty((self.capacity, self.n))  # takes memory only once it is written to
        self._slot = np.full(self.n, -1)  # where each point's row is, if it is held
        self._owner = np.zeros(self.capacity, dtype=np.intp)
        self._last_use = np.zeros(self.capacity, dtype=np.intp)
        self._count = self._clock = 0

    def _batches(self, indices: Ints, width: int) -> list[Ints]:
        # A product with fewer rows than the points have features spends its time reading them.
        step = max(min(max(8, self._features), 256), BLOCK // width)
        step = min(step, self.capacity, max(1, CACHE // (8 * width)))
        return [indices[start : start + step] for start in range(0, len(indices), step)]

    def _compute(self, indices: Ints) -> Floats:
        """These rows, which are not held yet. They are stored as well."""
        self._whole_rows = self._whole_rows or self._against(np.arange(self.n))
        rows = self._whole_rows(indices)
        if self._count + len(indices) <= self.capacity:
            slots = np.arange(self._count, self._count + len(indices))
        else:  # a slot that was never filled has the oldest time of all
            slots = np.argpartition(self._last_use, len(indices) - 1)[: len(indices)]
            self._slot[self._owner[slots[slots < self._count]]] = -1
        self._count = min(self._count + len(indices), self.capacity)
        self._rows[slots], self._owner[slots], self._slot[indices] = rows, indices, slots
        self._touch(slots)
        return rows

    def _hold(self, rows: Ints) -> None:
        """Have these rows in the cache, which must have room for them."""
        slots = self._slot[rows]
        if slots.min() < 0:
            self._touch(slots[slots >= 0])
            for new in self._batches(np.unique(rows[slots < 0]), self.n):
                self._compute(new)

    def _touch(self, slots: Ints) -> None:
        self._clock += 1
        self._last_use[slots] = self._clock

    def _combine(self, slots: Ints, weights: Floats) -> Floats:
        """The weighted sum of some rows that are held."""
        self._touch(slots)
        if 3 * len(slots) > self._count:  # reading all the rows is quicker than picking these out
            spread = np.zeros(self._count)
            spread[slots] = weights
            return spread @ self._rows[: self._count]
        total, step = np.zeros(self.n), max(4, BLOCK // self.n)
        for start in range(0, len(slots), step):
            total += weights[start : start + step] @ self._rows[slots[start : start + step]]
        return total

    def entries(self, rows: Ints, columns: Ints) -> Floats:
        """A part of K, by way of whole rows if the cache has room for them."""
        if len(rows) > self.capacity:
            return self._against(columns)(rows)
        self._hold(rows)
        if len(rows) * self.n <= min(4 * BLOCK, 8 * len(rows) * len(columns)):
            return self._rows[self._slot[rows]].take(columns, axis=1)  # quicker, if they are few
        starts, part = self._slot[rows] * self.n, np.empty((len(rows), len(columns)))
        step = 1 + BLOCK // len(columns)
        for first in range(0, len(rows), step):
            places = starts[first : first + step, None] + columns
            self._rows.take(places, out=part[first : first + step], mode="clip")
        return part


def most_in_a_block() -> int:
    """The most points whose whole square part of K is no larger than the cache."""
    return int(CACHE**0.5)
