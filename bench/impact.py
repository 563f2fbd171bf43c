"""`pmm impact` on functions, scored against per-test coverage. It runs the project's tests."""

import ast
import json
import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from executed import Coverage, go_coverage, python_coverage
from imports import go_imports, python_imports, reachable
from programs import exported, output


@dataclass
class Function:
    file: str
    qualified: str
    body: set[int]


@dataclass
class Score:
    function: Function
    truth: set[str]
    selected: set[str]
    closure: set[str]


def python_bodies(file: Path) -> dict[int, set[int]]:
    """By the line of each `def`, the lines of its statements, less those of the functions in it."""
    bodies = {}
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            bodies[node.lineno] = {statement.lineno for statement in node.body} - {node.lineno}
    return bodies


def functions_of(pmm: Path, root: Path, test_files: set[str]) -> Iterator[Function]:
    by_file = defaultdict(list)
    for row in exported(pmm, root):
        in_tests = row["file"] in test_files or re.search(r"(^|/)tests/|_test\.go$", row["file"])
        if row["type"] == "symbol" and not in_tests:
            by_file[row["file"]].append(row)
    for file, symbols in by_file.items():
        bodies = python_bodies(root / file) if file.endswith(".py") else {}
        for symbol in symbols:
            if file.endswith(".go") and symbol["kind"] in ("function", "method"):
                bodies[symbol["line"]] = set(range(symbol["line"], symbol["end_line"] + 1))
            if symbol["line"] in bodies:
                yield Function(file, symbol["qualified"], bodies[symbol["line"]])


def file_of(test: str) -> str:
    return test.split("::")[0]


def selection(pmm: Path, root: Path, function: Function, suite: Iterable[str]) -> set[str]:
    answer = json.loads(output(pmm, "impact", f"{function.file}#{function.qualified}", "--json", cwd=root))
    named = {f"{test['file']}::{test['name'].replace('.', '::')}" for test in answer["test_functions"]}
    whole = set(answer["tests"]) - set(map(file_of, named))
    return {test for test in suite if test in named or file_of(test) in whole}


def score(pmm: Path, root: Path, covered: Coverage, imports: dict[str, set[str]]) -> Iterator[Score]:
    closures = {file: reachable(imports, file) for file in set(map(file_of, covered))}
    for function in functions_of(pmm, root, set(closures)):
        path = str(root / function.file)
        truth = {test for test, lines in covered.items() if not function.body.isdisjoint(lines.get(path, ()))}
        if truth:
            closure = {test for test in covered if function.file in closures[file_of(test)]}
            yield Score(function, truth, selection(pmm, root, function, covered), closure)


def report(scores: list[Score], suite: set[str], show: int) -> None:
    def share(chosen: Iterable[set[str]], whole: set[str]) -> str:
        shares = [len(part) / len(whole) for part in chosen]
        return f"median {statistics.median(shares):.3f}, mean {statistics.mean(shares):.3f}"

    def files(tests: set[str]) -> set[str]:
        return set(map(file_of, tests))

    recalls = [len(s.truth & s.selected) / len(s.truth) for s in scores]
    pooled = sum(len(s.truth & s.selected) for s in scores) / sum(len(s.truth) for s in scores)
    print(f"  {len(scores)} executed functions, {len(suite)} tests in {len(files(suite))} files")
    print(f"  recall: {pooled:.4f} of all pairs, {statistics.mean(recalls):.4f} per function")
    print(f"  functions with recall of 0.95 or more: {sum(r >= 0.95 for r in recalls)}")
    for name, chosen in (
        ("executing it", [s.truth for s in scores]),
        ("pmm impact", [s.selected for s in scores]),
        ("import closure", [s.closure for s in scores]),
    ):
        print(
            f"  {name:15} share of tests: {share(chosen, suite)}; of files: {share(map(files, chosen), files(suite))}"
        )
    for s in sorted(scores, key=lambda s: -len(s.truth - s.selected) / len(s.truth))[:show]:
        if missed := sorted(s.truth - s.selected):
            print(f"  {s.function.file}#{s.function.qualified} misses {len(missed)} of {len(s.truth)}: {missed[0]}")


def measure(pmm: Path, root: Path, work: Path, python: str, show: int) -> None:
    """`work` keeps the coverage, which is slow to take, for each commit."""
    is_go = (root / "go.mod").exists()
    saved = work / f"{root.name}-{output('git', 'rev-parse', '--short', 'HEAD', cwd=root).strip()}.json"
    if not saved.exists():
        scratch = work / "scratch"
        saved.write_text(json.dumps(go_coverage(root, scratch) if is_go else python_coverage(root, scratch, python)))
    covered: Coverage = json.loads(saved.read_text())
    print(root.name)
    imports = go_imports(root) if is_go else python_imports(root)
    report(list(score(pmm, root, covered, imports)), set(covered), show)
