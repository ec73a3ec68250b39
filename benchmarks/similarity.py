"""Hits and false alarms of the similarity leads, on synthetic classes with planted copies.

    python benchmarks/similarity.py [--students N] [--seed S] [--no-peer] [ASSIGNMENT ...]

An honest student draws each answer from the assignment's bank or its model answer, some being far
more popular than others, and restyles it at random. A copier disguises another student's work.
The peer is copydetect as it comes, with the starter code as its boilerplate: once at its own
threshold, and once cut to as many pairs as there are leads, which judges its ranking alone.
"""

import argparse
import ast
import inspect
import io
import itertools
import random
import time
from collections import Counter

import nbformat
from copydetect import CodeFingerprint, compare_files, defaults

import svmlib
from svmcourse.course import Course
from svmcourse.reporting.similarity import LIBRARY, MODEL, find_leads
from svmcourse.sample.bank import read_bank

# Each pair means the same. A and B stand for any expression.
IDIOMS = [
    (ast.parse(old, mode="eval").body, new)
    for old, news in {
        "A @ B": ["np.dot(A, B)", "A.dot(B)", "np.matmul(A, B)"],
        "np.dot(A, B)": ["A @ B", "A.dot(B)"],
        "np.linalg.norm(A)": ["np.sqrt(A @ A)", "np.sqrt(np.sum(A ** 2))", "(A @ A) ** 0.5"],
        "np.sum(A)": ["A.sum()", "sum(A)"],
        "np.min(A)": ["A.min()", "min(A)"],
        "A.min()": ["np.min(A)", "min(A)"],
        "np.all(A)": ["A.all()", "all(A)"],
        "np.abs(A)": ["abs(A)", "np.absolute(A)"],
        "abs(A)": ["np.abs(A)"],
        "np.array(A)": ["np.asarray(A)"],
        "np.sqrt(A)": ["A ** 0.5"],
        "len(A)": ["A.shape[0]"],
        "A ** 2": ["A * A", "np.square(A)"],
        "A + B": ["B + A"],
        "A * B": ["B * A"],
        "A > B": ["B < A"],
        "A < B": ["B > A"],
        "A / 2": ["0.5 * A"],
    }.items()
    for new in news
]
EXTRAS = ["{0} = np.asarray({0})", "{0} = np.array({0}, dtype=float)", "print({0})"]
EXTRAS += ["assert {0} is not None", "size = np.shape({0})", "{0} = np.copy({0})"]
DISGUISES = ["verbatim", "renamed", "padded", "reworded", "half", "one cell", "ring of 4", "model"]


def bind(pattern, node, found):
    """Whether the node fits the pattern, with A and B recorded in `found`."""
    if isinstance(pattern, ast.Name) and pattern.id in ("A", "B"):
        found[pattern.id] = node
        return not isinstance(node, ast.Starred)
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(map(bind, pattern, node, itertools.repeat(found)))
    if isinstance(pattern, ast.AST):
        return type(pattern) is type(node) and all(
            bind(value, getattr(node, name), found) for name, value in ast.iter_fields(pattern)
        )
    return pattern == node


class Restyle(ast.NodeTransformer):
    """With the given chances: swap an idiom, name a part of an expression, add a line."""

    def __init__(self, rng, idiom=0.0, split=0.0, extra=0.0, habit=0):
        self.rng, self.idiom, self.split, self.extra, self.habit = rng, idiom, split, extra, habit

    def choose(self, options):
        """A student tends to make the same choice in every cell."""
        by_habit = self.rng.random() < 0.7
        return options[self.habit % len(options)] if by_habit else self.rng.choice(options)

    def visit(self, node):
        node = self.generic_visit(node)
        fits = [(new, found) for old, new in IDIOMS if bind(old, node, found := {})]
        if fits and self.rng.random() < self.idiom:
            new, found = self.choose(fits)
            text = "".join(f"({ast.unparse(found[c])})" if c in found else c for c in new)
            return ast.parse(text, mode="eval").body
        if isinstance(node, ast.Return | ast.Assign) and self.rng.random() < self.split:
            return self.name_a_part(node)
        if isinstance(node, ast.FunctionDef):
            for argument in node.args.args:
                if self.rng.random() < self.extra:
                    line = ast.parse(self.choose(EXTRAS).format(argument.arg)).body[0]
                    node.body.insert(self.rng.randrange(len(node.body)), line)
        return node

    def name_a_part(self, statement):
        holder, field = statement, "value"
        if isinstance(statement.value, ast.BinOp) and self.rng.random() < 0.7:
            holder, field = statement.value, self.rng.choice(["left", "right"])
        if not isinstance(getattr(holder, field), ast.BinOp | ast.Call | ast.Compare):
            return statement
        name = f"t{self.rng.randrange(100)}"
        before = ast.parse(f"{name} = {ast.unparse(getattr(holder, field))}").body[0]
        setattr(holder, field, ast.Name(name, ast.Load()))
        return [before, statement]


def rewrite(source, rng, **chances):
    """The code with new local names, layout and comments, and restyled with the given chances."""
    tree = Restyle(rng, **chances).visit(ast.parse(source))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    fixed = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    local = sorted({node.id for node in names if isinstance(node.ctx, ast.Store)} - fixed)
    renamed = {name: f"v{i}_{rng.randrange(100)}" for i, name in enumerate(local)}
    for node in names:
        node.id = renamed.get(node.id, node.id)
    return ast.unparse(tree) + f"\n# attempt {rng.randrange(9)}"


def code_answers(path):
    return {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in nbformat.read(path, 4).cells
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution")
    }


def make_class(bank, model, size, rng):
    """The answers, and each planted pair with its disguise. One student in ten or so copies."""
    pools = {}
    for cell, source in model.items():
        right = [source, *(answer.source for answer in bank.get(cell, []) if answer.is_right)]
        wrong = [answer.source for answer in bank.get(cell, []) if not answer.is_right]
        rng.shuffle(wrong)
        pools[cell] = right, wrong or right

    def honest():
        # Skill and style belong to the student, so honest students can be alike in many cells.
        errs, habit = rng.uniform(0, 0.5), rng.randrange(6)
        style = {"idiom": rng.uniform(0, 0.8), "split": rng.uniform(0, 0.6)}
        style["extra"] = rng.uniform(0, 0.2)
        for cell in model:
            pool = pools[cell][rng.random() < errs]
            (source,) = rng.choices(pool, [1 / rank for rank in range(1, len(pool) + 1)])
            yield cell, rewrite(source, rng, habit=habit, **style)

    answers = {f"student-{n:03}": dict(honest()) for n in range(1, size + 1)}
    unused = rng.sample(sorted(answers), size)
    planted = {}
    for disguise in DISGUISES * max(1, size // 100):
        origin = MODEL if disguise == "model" else unused.pop()
        work = answers.get(origin, model)
        cells = list(work)
        if disguise == "half":
            cells = rng.sample(cells, (len(cells) + 1) // 2)
        if disguise == "one cell":
            cells = [max(cells, key=lambda cell: len(work[cell]))]
        chances = {"padded": {"extra": 0.4}, "reworded": {"idiom": 0.25, "split": 0.2}}
        copiers = [unused.pop() for _ in range(3 if disguise == "ring of 4" else 1)]
        for copier, cell in itertools.product(copiers, cells):
            disguised = rewrite(work[cell], rng, **chances.get(disguise, {}))
            answers[copier][cell] = work[cell] if disguise == "verbatim" else disguised
        for pair in itertools.combinations([origin, *copiers], 2):
            planted[frozenset(pair)] = disguise
    functions = [f for name in svmlib.__all__ if inspect.isfunction(f := getattr(svmlib, name))]
    for function in rng.choices(functions, k=max(1, size // 100)):
        copier = unused.pop()
        answers[copier][rng.choice(list(model))] = rewrite(inspect.getsource(function), rng)
        planted[frozenset((copier, LIBRARY))] = "svmlib"
    return answers, planted


def peer_pairs(answers, starter, model):
    def fingerprint(cells, boilerplate=None):
        text = io.StringIO("\n".join(cells.values()))
        return CodeFingerprint("x.py", defaults.NOISE_THRESHOLD, 1, boilerplate, fp=text)

    given = list(fingerprint(starter).hashes)
    prints = {name: fingerprint(c, given) for name, c in {**answers, MODEL: model}.items()}
    scores = {
        frozenset((a, b)): max(compare_files(prints[a], prints[b])[1])
        for a, b in itertools.combinations(prints, 2)
    }
    flagged = [pair for pair, score in scores.items() if score > defaults.DISPLAY_THRESHOLD]
    return sorted(flagged, key=scores.get, reverse=True)


def our_pairs(answers, starter, model):
    return [frozenset((lead.first, lead.second)) for lead in find_leads(answers, starter, model)]


def main():
    course = Course.find()
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assignments", nargs="*", default=course.assignments)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-peer", action="store_true", help="skip copydetect, which is slow")
    options = parser.parse_args()
    columns = ["find_leads"] + ([] if options.no_peer else ["copydetect", "its top pairs"])
    totals, tallies, classes = Counter(), {name: Counter() for name in columns}, 0
    for assignment in options.assignments:
        if not (bank := read_bank(course, assignment)):
            continue
        model = code_answers(course.master(assignment))
        starter = code_answers(course.exercises / assignment / f"{assignment}.ipynb")
        rng = random.Random(f"{assignment} {options.seed}")
        answers, planted = make_class(bank, model, options.students, rng)
        totals.update(planted.values())
        classes += 1
        found = []
        for name, method in zip(columns, [our_pairs, peer_pairs], strict=False):
            start = time.process_time()
            found.append(method(answers, starter, model))
            tallies[name]["seconds"] += time.process_time() - start
        found.append(found[-1][: len(found[0])])
        for name, pairs in zip(columns, found, strict=False):
            tallies[name].update(planted.get(pair, "false") for pair in pairs)
        hits = len(planted.keys() & found[0])
        print(f"{assignment}: {hits} of {len(planted)} found, {len(found[0]) - hits} false leads")
    print(f"\n| {classes} classes of {options.students} | planted | {' | '.join(columns)} |")
    print("|---" * (2 + len(columns)) + "|")
    for row in [*DISGUISES, "svmlib", "false"]:
        counts = (f"{tally[row]:,}" for tally in tallies.values())
        print(f"| {row} | {totals[row] or ''} | {' | '.join(counts)} |")
    seconds = tallies["find_leads"]["seconds"]
    print(f"\nCPU time for a class: {seconds / max(classes, 1):.1f} s")
    if classes and not options.no_peer:
        print(f"As a share of copydetect's: {seconds / tallies['copydetect']['seconds']:.2f}")


if __name__ == "__main__":
    main()
