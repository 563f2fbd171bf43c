#!/usr/bin/env python3
"""Score `pmm impact` on functions against per-test coverage.

usage: bench/impact.py PMM [CHECKOUT ...] [--work DIR] [--show N]

With no checkout, it clones pallets/click and spf13/cobra at pinned commits. A checkout is a Go module, or a
Python project that pytest runs. Its tests are executed: give only code you trust.
"""

import argparse
import ast
import json
import os
import re
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

PROJECTS = {
    "pallets/click": "2c8cd3ac958a7eb316d67f2d316c27086c4c0369",
    "spf13/cobra": "40b5bc1437a564fc795d388b23835e84f54cd1d1",
}

# Charges a test with its fixtures too, and merges the cases of a parametrised one.
PYTEST_DRIVER = """
import json, sys
import coverage, pytest

measure = coverage.Coverage(data_file=None, config_file=False, include="./*")
covered = {}

class PerTest:
    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        name = item.nodeid.split("[")[0]
        covered[name] = {}
        measure.switch_context(name)
        yield
        measure.switch_context("")

measure.start()
pytest.main(["-q", "-p", "no:cacheprovider", "-W", "ignore", "--continue-on-collection-errors"], plugins=[PerTest()])
measure.stop()
data = measure.get_data()
for file in data.measured_files():
    for line, names in data.contexts_by_lineno(file).items():
        for name in filter(None, names):
            covered[name].setdefault(file, []).append(line)
json.dump(covered, open(sys.argv[1], "w"))
"""

Coverage = dict[str, dict[str, list[int]]]  # "file::test" -> absolute path -> executed lines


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


def output(*command: str | Path, cwd: Path) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def clone(name: str, work: Path) -> Path:
    folder = work / name.replace("/", "+")
    if not folder.exists():
        output("git", "clone", "-q", f"https://github.com/{name}", folder, cwd=work)
    output("git", "checkout", "-q", PROJECTS[name], cwd=folder)
    return folder


def python_coverage(root: Path, scratch: Path, python: str) -> Coverage:
    environment = os.environ | {"PYTHONPATH": f"{root / 'src'}:{root}", "PYTHONDONTWRITEBYTECODE": "1"}
    subprocess.run(
        [python, "-c", PYTEST_DRIVER, scratch], cwd=root, env=environment, check=True, stdin=subprocess.DEVNULL
    )
    covered: Coverage = json.loads(scratch.read_text())
    return covered


def go_packages(root: Path) -> dict[str, tuple[Path, list[str]]]:
    """Each package's folder, and what it and its tests import."""
    template = "{{.ImportPath}}\t{{.Dir}}\t{{join .Imports `,`}},{{join .TestImports `,`}},{{join .XTestImports `,`}}"
    rows = (line.split("\t") for line in output("go", "list", "-f", template, "./...", cwd=root).splitlines())
    return {name: (Path(folder), imports.split(",")) for name, folder, imports in rows}


def go_coverage(root: Path, scratch: Path) -> Coverage:
    packages = go_packages(root)
    binary = scratch.with_suffix(".test")

    def blocks(folder: Path, test: str) -> set[tuple[str, int]]:
        run = [str(binary), f"-test.run=^{test}$", f"-test.coverprofile={scratch}"]
        subprocess.run(run, cwd=folder, check=False, capture_output=True)
        hits = re.findall(r"^(.*)/(.*):(\d+)\..* [1-9]\d*$", scratch.read_text(), re.MULTILINE)
        return {(str(packages[package][0] / file), int(line)) for package, file, line in hits}

    covered: Coverage = {}
    for folder, _ in packages.values():
        if not any(folder.glob("*_test.go")):
            continue
        output("go", "test", "-c", "-vet=off", "-coverpkg", ",".join(packages), "-o", binary, folder, cwd=root)
        at_start = blocks(folder, "")
        listed = output(binary, "-test.list=^(Test|Example)", cwd=folder).split()
        for file in sorted(folder.glob("*_test.go")):
            for test in set(re.findall(r"^func (\w+)\(", file.read_text(), re.MULTILINE)).intersection(listed):
                lines = covered[f"{file.relative_to(root)}::{test}"] = defaultdict(list)
                for path, line in blocks(folder, test) - at_start:
                    lines[path].append(line)
    return covered


def python_bodies(file: Path) -> dict[int, set[int]]:
    """By the line of each `def`, the lines of its statements, less those of the functions in it."""
    bodies = {}
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            bodies[node.lineno] = {statement.lineno for statement in node.body} - {node.lineno}
    return bodies


def functions_of(pmm: Path, root: Path, test_files: set[str]) -> Iterator[Function]:
    by_file = defaultdict(list)
    for line in output(pmm, "export", cwd=root).splitlines():
        row = json.loads(line)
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


def python_imports(root: Path) -> dict[str, set[str]]:
    """File to file. Importing a module runs its packages, and a test runs with each conftest.py above it."""
    files = [Path(name) for name in output("git", "ls-files", "*.py", cwd=root).splitlines()]
    parts = {file: [p for p in file.with_suffix("").parts if p not in ("src", "__init__")] for file in files}
    modules = {".".join(name): str(file) for file, name in parts.items()}
    imports = {}
    for file in files:
        names = [[*parts[file][:depth], "conftest"] for depth in range(len(parts[file]))]
        for node in ast.walk(ast.parse((root / file).read_text())):
            if isinstance(node, ast.Import):
                names += [alias.name.split(".") for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                package = parts[file] + ["__init__"] * (file.stem == "__init__")
                base = package[: -node.level] + (node.module.split(".") if node.module else [])
                names += [[*base, alias.name] for alias in node.names]
        prefixes = (".".join(name[: size + 1]) for name in names for size in range(len(name)))
        imports[str(file)] = {modules[prefix] for prefix in prefixes if prefix in modules}
    return imports


def go_imports(root: Path) -> dict[str, set[str]]:
    packages = go_packages(root)
    files = {name: {str(f.relative_to(root)) for f in folder.glob("*.go")} for name, (folder, _) in packages.items()}
    return {
        file: {used for other in [name, *imported] for used in files.get(other, ()) if not used.endswith("_test.go")}
        for name, (_, imported) in packages.items()
        for file in files[name]
    }


def reachable(imports: dict[str, set[str]], start: str) -> set[str]:
    seen, waiting = {start}, [start]
    while waiting:
        fresh = imports.get(waiting.pop(), set()) - seen
        seen |= fresh
        waiting += fresh
    return seen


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pmm", type=Path)
    parser.add_argument("checkouts", type=Path, nargs="*")
    parser.add_argument("--work", type=Path, default=Path("build/impact"), help="for clones and measured coverage")
    parser.add_argument("--python", default="/usr/bin/python3", help="one that has pytest and coverage")
    parser.add_argument("--show", type=int, default=0, help="print the N functions with the worst recall")
    args = parser.parse_args()
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    for root in [path.resolve() for path in args.checkouts] or [clone(name, work) for name in PROJECTS]:
        is_go = (root / "go.mod").exists()
        saved = work / f"{root.name}-{output('git', 'rev-parse', '--short', 'HEAD', cwd=root).strip()}.json"
        if not saved.exists():
            scratch = work / "scratch"
            saved.write_text(
                json.dumps(go_coverage(root, scratch) if is_go else python_coverage(root, scratch, args.python))
            )
        covered: Coverage = json.loads(saved.read_text())
        print(root.name)
        imports = go_imports(root) if is_go else python_imports(root)
        report(list(score(args.pmm.resolve(), root, covered, imports)), set(covered), args.show)


if __name__ == "__main__":
    main()
