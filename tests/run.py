#!/usr/bin/env python3
"""Run Catch2 test cases on all cores, each in a process of its own, so that a crash or a hang costs only that case."""

import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT = 600
WORTH_MENTIONING = 10
# Tests kill pmm at random times. The leak checker's tracer then says that it lost its subject, which is no finding.
KILLED_DURING_LEAK_CHECK = re.compile(r"==\d+==(Unable to get registers from|Could not attach to) thread .*\n")


@dataclass(frozen=True)
class Case:
    round: str
    tests: Path
    pmm: Path
    name: str


def list_cases(name: str, tests_folder: str, pmm_folder: str, selection: str) -> list[Case]:
    tests = Path(tests_folder, "pmm_tests").resolve()
    version_2 = "--list-test-names-only" in subprocess.run([tests, "--help"], capture_output=True, text=True).stdout
    listing = ["--list-test-names-only"] if version_2 else ["--list-tests", "--verbosity", "quiet"]
    names = subprocess.run([str(tests), selection, *listing], stdout=subprocess.PIPE, text=True).stdout.splitlines()
    if not names:
        sys.exit(f"no test case in {tests} matches {selection}")
    return [Case(name, tests, Path(pmm_folder, "pmm").resolve(), case) for case in names]


def passes(case: Case) -> bool:
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as reports, tempfile.TemporaryFile("w+", errors="replace") as output:
        # A sanitizer's report counts even when it comes from a child whose failure the test would not notice.
        options = {f"{tool}SAN_OPTIONS": f"log_path={reports}/report" for tool in ("A", "UB", "T")}
        environment = os.environ | options | {"PMM_TEST_BINARY": str(case.pmm)}
        command = [str(case.tests), re.sub(r'([\\,\[\]*"~])', r"\\\1", case.name)]
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment, start_new_session=True
        )
        try:
            process.wait(TIME_LIMIT)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
        status = process.wait()
        output.seek(0)
        printed = output.read()
        findings = "".join(report.read_text(errors="replace") for report in Path(reports).iterdir())
    findings = KILLED_DURING_LEAK_CHECK.sub("", findings)

    seconds = time.monotonic() - start
    passed = status == 0 and not findings and "All tests passed" in printed
    if not passed:
        print(f"FAILED ({case.round}, exit {status}) {case.name}\n{printed}{findings}", flush=True)
    elif seconds > WORTH_MENTIONING:
        print(f"{seconds:.0f} s ({case.round}) {case.name}", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--round",
        nargs=4,
        action="append",
        required=True,
        metavar=("NAME", "TESTS_FOLDER", "PMM_FOLDER", "FILTER"),
        help="run the matching cases of one build's pmm_tests against another's pmm",
    )
    results: list[bool] = []
    for words in parser.parse_args().round:
        cases = list_cases(*words)
        print(f"{words[0]}: running {len(cases)} test cases", flush=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results += pool.map(passes, cases)
    print(f"{sum(results)} passed, {results.count(False)} failed")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
