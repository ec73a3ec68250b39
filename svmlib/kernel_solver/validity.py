"""The certificate holds only if K is symmetric and positive semidefinite, so that is tested."""

import numpy as np

from svmlib.kernel_solver.gram import Gram, most_in_a_block
from svmlib.kernels import GaussianKernel, LinearKernel, PolynomialKernel, rounding_allowance
from svmlib.lazy import scipy

STRIP = 64  # rows compared at once with their columns


def _is_known_to_be_valid(kernel: object) -> bool:
    """Whether chapter 10 proves this kernel valid on all points."""
    return type(kernel) in (LinearKernel, GaussianKernel) or (
        type(kernel) is PolynomialKernel and kernel.coef0 >= 0
    )


def require_valid(kernel: object, gram: Gram) -> None:
    """Refuse a K that fails on its points; or, if there are very many, on an even sample."""
    if _is_known_to_be_valid(kernel):
        return
    n = min(gram.n, most_in_a_block())
    K = gram.block(np.arange(n) * gram.n // n)
    allowance = rounding_allowance(K)
    for start in range(0, n, STRIP):
        strip = slice(start, start + STRIP)
        difference = np.abs(K[strip, start:] - K[start:, strip].T).max()
        if difference > allowance:
            raise ValueError(
                f"The kernel is not symmetric: k(x, z) and k(z, x) differ by {difference:.3g} "
                "for some of these points. An inner product must be symmetric, and be worked "
                "out in double precision."
            )
    K.flat[:: n + 1] += allowance or 1.0
    if scipy.linalg.lapack.dpotrf(K.T, lower=True, overwrite_a=True, clean=False)[1]:
        raise ValueError(
            "The kernel is not positive semidefinite: its Gram matrix on these points has a "
            "negative eigenvalue, so it is not an inner product of any features, and no fit "
            "can be certified. check_kernel(kernel, X) shows the eigenvalue. Use a valid "
            "kernel, such as a Gaussian one or a polynomial one with coef0 ≥ 0, worked out in "
            "double precision."
        )
