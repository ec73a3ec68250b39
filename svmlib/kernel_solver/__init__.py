"""The tuned solver behind ``kernel_svm``. Nothing here is public.

The plain versions to learn from are ``svmlib.qp.kernel_svm`` and ``svmlib.smo``.

With f(x) = Σ βⱼ k(xⱼ, x) + b, all of it solves one problem:

    minimise ½ βᵀKβ − goal·β   subject to   Σβ = total  and  low ≤ β ≤ high.

For a classifier, β = y·α, goal = y and total = 0. ``svmlib.tube`` and ``svmlib.nu`` set up the
other machines. SMO gets near the optimum cheaply, and the pivots of an active-set method make the
answer exact. Newton's method serves where a factor does not fit in memory, as for sparse data.

    search.py      when to stop; begin here
    stages.py      when to change from SMO to pivots, and which variables to leave out
    dual.py        the problem and its certificate
    sums.py        its equality constraints, of which the ν-SVM has two
    blocks.py      SMO on a few hundred variables at a time
    pairs.py       the steps within one block, in NumPy
    loops.py       the same steps, and exp, as plain loops
    compiled.py    those loops compiled by Numba, if it is installed
    pivots.py      the active-set method on a few hundred candidates at a time
    pivot_steps.py its steps within one pass
    tableau.py     how the variables of a pass depend on each other
    basis.py       the Cholesky factor of the basic variables, kept up to date
    batches.py     a start for each of many small problems, found all at once
    stack.py       those problems, with one in each row of every array
    guesses.py     their free variables, by guessing and correcting
    rounds.py      the proximal-point method: a sequence of smoothed problems
    newton.py      Newton's method for one of them
    systems.py     the linear system of one Newton step
    factor.py      a Cholesky factor that serves for several such systems
    gram.py        K, with a cache of bounded size for its rows
    repeated.py    K for regression, which has two variables for each point
    entries.py     where the entries of K come from
    distances.py   the exponents of the Gaussian kernel
    validity.py    whether K is symmetric and positive semidefinite
"""
