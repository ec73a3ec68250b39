"""svmcourse is laid out as docs/code-map.md says."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
MODULES = {
    path.relative_to(ROOT).with_suffix("").parts: ast.parse(path.read_text("utf-8"))
    for path in (ROOT / "svmcourse").rglob("*.py")
}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                parts = (*node.module.split("."), alias.name)
                if parts[0] == "svmcourse" and alias.name != "__version__":
                    yield parts if parts in MODULES or len(parts) == 2 else parts[:-1]


def test_a_stage_imports_only_from_those_above_it():
    section = (ROOT / "docs/code-map.md").read_text("utf-8").partition("| Stage |")[2]
    cells = re.findall(r"^\| (`.*?) \|", section.partition("\n\n")[0], re.M)
    stages = [*re.findall(r"`(\w+)/?`", " ".join(cells)), "booktools", "__init__", "__main__"]
    for name, tree in MODULES.items():
        for other in imports(tree):
            assert stages.index(other[1]) <= stages.index(name[1]), (name, other)


def test_no_modules_import_each_other():
    graph = {name: set(imports(tree)) for name, tree in MODULES.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(MODULES)


def test_no_two_public_classes_share_a_name():
    bodies = (node for tree in MODULES.values() for node in tree.body)
    names = Counter(node.name for node in bodies if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
