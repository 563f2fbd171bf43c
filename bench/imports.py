"""Which files import which: the baseline that `pmm impact` has to beat."""

import ast
from pathlib import Path

from executed import go_packages
from programs import output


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
