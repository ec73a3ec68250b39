"""Many small problems of one size, with a problem in each row of every array."""

from typing import NamedTuple, Self

import numpy as np

from svmlib.inputs import Bools, Floats, Ints
from svmlib.kernel_solver.dual import Dual
from svmlib.kernel_solver.gram import Gram
from svmlib.lazy import scipy


class Stacked:
    """For each row of a table of ``indices``, the Gram matrix of those points.

    A problem with fewer variables is filled up with copies of one, whose two bounds are 0.
    """

    def __init__(self, gram: Gram, indices: Ints) -> None:
        self._gram, self._indices, self.diagonal = gram, indices, gram.diagonal[indices]
        # As in ``Gram``, a row takes time and memory only once it is needed.
        self._rows = np.empty((indices.size, indices.shape[1]))
        self._slot, self._count = np.full(indices.shape, -1), 0
        if gram.capacity < gram.n:  # a row of all the points would be dropped before it paid
            for k, own in enumerate(indices):
                self._store(np.full(len(own), k), np.arange(len(own)), gram.block(own))

    def rows(self, problems: Ints, variables: Ints) -> Floats:
        """The row of K for each pair of a problem and a variable. No pair may be repeated."""
        slots = self._slots(problems, variables)
        return self._rows.take(slots, axis=0)

    def times(self, vector: Floats) -> Floats:
        """Each problem's K @ vector."""
        problems, variables = vector.nonzero()
        entries = vector[problems, variables], (problems, self._slots(problems, variables))
        weights = scipy.sparse.csr_array(entries, shape=(len(vector), self._count))
        return weights @ self._rows[: self._count]

    def _slots(self, problems: Ints, variables: Ints) -> Ints:
        new = self._slot[problems, variables] < 0
        if new.any():
            k, i = np.broadcast_to(problems, new.shape)[new], variables[new]
            self._store(k, i, self._gram.picked(self._indices[k, i], self._indices[k]))
        return self._slot[problems, variables]

    def _store(self, problems: Ints, variables: Ints, rows: Floats) -> None:
        first, self._count = self._count, self._count + len(rows)
        self._rows[first : self._count] = rows
        self._slot[problems, variables] = np.arange(first, self._count)


class Stack(NamedTuple):
    """A feasible β for each of some problems. The knots are goal − Kβ, as in ``blocks``."""

    places: Ints  # of these problems in the whole stack
    goal: Floats
    low: Floats
    high: Floats
    members: Bools  # for each problem and group, its variables
    totals: Floats  # and their sum
    beta: Floats
    knots: Floats

    @classmethod
    def of(cls, dual: Dual[Stacked], members: Bools, totals: Floats) -> Self:
        """At first, the first variables of each group supply its total."""
        low, high, wanted = dual.low, dual.high, totals[:, :, None]
        room = members * np.where(wanted > 0, high[:, None], -low[:, None])
        shares = np.clip(np.abs(wanted) - room.cumsum(axis=2) + room, 0.0, room)
        beta = (np.sign(wanted) * shares).sum(axis=1)
        goal = dual.aim(dual.noise(np.minimum(high - low, 1.0)))
        knots = goal - dual.gram.times(beta)
        return cls(np.arange(len(beta)), goal, low, high, members, totals, beta, knots)

    def only(self, chosen: Bools) -> "Stack":
        """A copy, with these problems alone."""
        return Stack._make(array[chosen] for array in self)

    def free(self) -> Bools:
        """Which variables are strictly between their bounds."""
        return (self.low < self.beta) & (self.beta < self.high)

    def score_sizes(self) -> Floats:
        """For each problem, the largest goal; or the support vectors' mean score, if larger."""
        squared_norms = (self.beta * (self.goal - self.knots)).sum(axis=1)
        masses = np.abs(self.beta).sum(axis=1)
        return np.fmax(np.abs(self.goal).max(axis=1), squared_norms / np.where(masses, masses, 1.0))
