"""A call graph, scored against what a compiler binds.

An edge is right when a call site on its line binds to its target, wrong when a site of that name on its line binds
elsewhere, and unjudged when the truth has no such site. Recall counts the sites that bind inside the corpus.
"""

import csv
import gzip
import os
import random
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from corpus import Corpus
from programs import Row, exported

ORACLES = Path(__file__).with_name("oracles")
TYPESCRIPT = (["node", f"{ORACLES}/typescript.mjs"], ["@typescript/typescript6@6.0.2", "@types/node@26.6.13"])
CLANG: tuple[list[str], list[str]] = ([f"{ORACLES}/cfamily.py"], [])
# For each language, the command and the npm packages that it needs. An oracle's header names its Debian packages.
ORACLE_OF: dict[str, tuple[list[str], list[str]]] = {
    "python": (["python3", f"{ORACLES}/python.py"], ["pyright@1.1.414"]),
    "typescript": TYPESCRIPT,
    "javascript": TYPESCRIPT,
    "go": (["go", "run", f"{ORACLES}/go/main.go"], []),
    "java": (["java", f"{ORACLES}/Java.java"], []),
    "c": CLANG,
    "cpp": CLANG,
    "rust": (["python3", f"{ORACLES}/rust.py"], []),
}


@dataclass
class Site:
    file: str
    first_line: int
    line: int
    name: str
    targets: set[tuple[str, int]] = field(default_factory=set)
    found: bool = False


def make_truth(corpus: Corpus, folder: Path, truth: Path, tools: Path) -> None:
    command, packages = ORACLE_OF[corpus.language]
    if packages:
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(tools), *packages], check=True
        )
    modules = tools / "node_modules"
    environment = os.environ | {"NODE_PATH": str(modules), "PATH": f"{modules}/.bin:{os.environ['PATH']}"}
    rows = subprocess.check_output([*command, str(folder), *corpus.oracle_options.split()], env=environment)
    truth.parent.mkdir(parents=True, exist_ok=True)
    truth.write_bytes(gzip.compress(rows))


def read_sites(truth: Path) -> list[Site]:
    sites: dict[tuple[str, int, int, str], Site] = {}
    with gzip.open(truth, "rt") as rows:
        for row in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
            key = (row["file"], int(row["first_line"]), int(row["line"]), row["name"])
            site = sites.setdefault(key, Site(*key))
            if row["to_file"] != "-":
                site.targets.add((row["to_file"], int(row["to_line"])))
    return list(sites.values())


@cache
def source_lines(path: Path) -> list[str]:
    return path.read_text(errors="replace").split("\n")


def binds(edge: Row, site: Site, folder: Path) -> bool:
    if (edge["to_file"], edge["to_line"]) not in site.targets:
        return False
    # One line can define several things, so the name has to agree too.
    words = re.findall(r"[\w$#]+", source_lines(folder / edge["to_file"])[edge["to_line"] - 1])
    return edge["to_name"] in (site.name, *words)


def score(pmm: Path, folder: Path, truth: Path, show: int) -> None:
    """Prints the scores, after `show` wrong edges and as many missed sites."""
    sites = read_sites(truth)
    by_line: dict[tuple[str, int], list[Site]] = defaultdict(list)
    for site in sites:
        for line in range(site.first_line, site.line + 1):
            by_line[site.file, line].append(site)

    right, unjudged, wrong = 0, 0, []
    for edge in exported(pmm, folder):
        if edge["type"] != "edge" or edge["kind"] != "call":
            continue
        near = by_line.get((edge["file"], edge["line"]), [])
        matches = [site for site in near if binds(edge, site, folder)]
        for site in matches:
            site.found = True
        if matches:
            right += 1
        elif any(site.name == edge["to_name"] for site in near):
            wrong.append(edge)
        else:
            unjudged += 1

    inside = [site for site in sites if site.targets]
    missed = [site for site in inside if not site.found]
    pick = random.Random(0)
    for edge in pick.sample(wrong, min(show, len(wrong))):
        print(f"wrong  {edge['file']}:{edge['line']} {edge['to_name']} -> {edge['to_file']}:{edge['to_line']}")
    for site in pick.sample(missed, min(show, len(missed))):
        print(f"missed {site.file}:{site.line} {site.name} -> {sorted(site.targets)}")
    precision, recall = right / max(right + len(wrong), 1), 1 - len(missed) / len(inside)
    counts = f"sites {len(inside)} wrong {len(wrong)} unjudged {unjudged}"
    print(f"{folder.name:12} precision {precision:.3f} recall {recall:.3f} {counts}", flush=True)
