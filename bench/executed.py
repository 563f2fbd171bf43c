"""The lines that each test of a Go module or a pytest project executes."""

import json
import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from programs import output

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
