"""The equality constraints of the dual: the variables form groups, each with a fixed sum.

Each group has an offset b of its own, which is the Lagrange multiplier of its constraint. The
ν-SVM has a group for each class. Every other machine has a single group.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from svmlib.inputs import Floats, Ints


class Sums:
    """Group k is the variables from ``starts[k]`` up to ``starts[k + 1]``."""

    def __init__(self, starts: Sequence[int], totals: ArrayLike) -> None:
        self.starts, self.totals = starts, np.asarray(totals, dtype=float)
        self.groups = [slice(*ends) for ends in pairwise(starts)]
        self.members = np.zeros((len(self.groups), starts[-1]))  # a row of 0 and 1 for each group
        for row, group in zip(self.members, self.groups, strict=True):
            row[group] = 1.0
        self.group_of = self.members.argmax(axis=0)

    @staticmethod
    def of_all(n: int, total: float = 0.0) -> "Sums":
        """The single constraint Σβ = total."""
        return Sums([0, n], [total])

    def of(self, vector: Floats) -> Floats:
        """The sum of each group's entries."""
        return np.array([vector[group].sum() for group in self.groups])

    def spread(self, b: Floats) -> Floats:
        """From a number for each group to one for each variable. A single number broadcasts."""
        return b if b.shape[-1] == 1 else b @ self.members

    def among(self, rows: Ints, beta: Floats) -> "Sums":
        """The constraints on these sorted rows, while all others are held as they are in β."""
        starts = np.searchsorted(rows, self.starts)
        present = np.diff(starts) > 0
        return Sums(np.unique(starts).tolist(), (self.members[:, rows] @ beta[rows])[present])
