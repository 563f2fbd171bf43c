"""The size of pmm's answers beside that of grep and the reads it forces, on a Python project.

The questions are asked about a seeded sample of the functions that have at least two callers, and about their files.
The other side is frugal: it greps whole words in source files only, and reads only the lines that it needs.
"""

import random
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from programs import exported, output

BYTES_PER_TOKEN = 4
SAMPLE = 30

Line = tuple[str, int]


@dataclass(frozen=True)
class Symbol:
    file: str
    line: int
    end_line: int
    name: str
    qualified: str


@cache
def lines_of(path: Path) -> list[str]:
    return path.read_text(errors="replace").split("\n")


class Grepper:
    """Answers the way an agent without a graph does. Each method returns the bytes that it would see."""

    def __init__(self, root: Path, symbols: list[Symbol]) -> None:
        self.root = root
        self.symbols = defaultdict(list)
        for symbol in symbols:
            self.symbols[symbol.file].append(symbol)

    def lines(self, file: str) -> list[str]:
        return lines_of(self.root / file)

    def grep(self, pattern: str) -> list[Line]:
        command = ["git", "grep", "-nwE", pattern, "--", "*.py"]
        found = subprocess.run(command, cwd=self.root, check=False, capture_output=True, text=True).stdout
        return [(file, int(line)) for file, line in re.findall(r"^([^:\n]+):(\d+):", found, re.MULTILINE)]

    def size(self, hits: Iterable[Line], reads: Iterable[Line] = ()) -> int:
        listed = sum(len(f"{file}:{line}:{self.lines(file)[line - 1]}\n") for file, line in hits)
        return listed + sum(len(self.lines(file)[line - 1]) + 1 for file, line in set(reads))

    def around(self, hit: Line) -> Symbol | None:
        file, line = hit
        enclosing = [symbol for symbol in self.symbols[file] if symbol.line < line <= symbol.end_line]
        return max(enclosing, key=lambda symbol: symbol.line) if enclosing else None

    def lead_up(self, hits: list[Line]) -> list[Line]:
        """From the start of each hit's function to the hit: what shows the caller's name and the receiver."""
        lines: list[Line] = []
        for file, line in hits:
            if outer := self.around((file, line)):
                lines += [(file, earlier) for earlier in range(outer.line, line)]
        return lines

    def where(self, symbol: Symbol) -> int:
        """The definition and its uses, then the rest of the signature."""
        text = self.lines(symbol.file)
        last = next((n for n in range(symbol.line, symbol.end_line) if text[n - 1].endswith(":")), symbol.line)
        return self.size(self.grep(symbol.name), [(symbol.file, n) for n in range(symbol.line + 1, last + 1)])

    def callers(self, symbol: Symbol) -> int:
        hits = self.grep(symbol.name)
        return self.size(hits, self.lead_up(hits))

    def callees(self, symbol: Symbol) -> int:
        """The body, then the definitions of the names that it calls."""
        body = range(symbol.line, symbol.end_line + 1)
        called = {name for n in body for name in re.findall(r"(\w+)\(", self.lines(symbol.file)[n - 1])}
        return self.size(self.grep(f"(def|class) ({'|'.join(sorted(called))})"), [(symbol.file, n) for n in body])

    def deps(self, symbol: Symbol) -> int:
        """The file's imports, then every line elsewhere with the name of something that it defines."""
        own = [hit for hit in self.grep("import") if hit[0] == symbol.file]
        names = sorted(other.name for other in self.symbols[symbol.file] if other.name == other.qualified)
        return self.size(own + [hit for hit in self.grep("|".join(names)) if hit[0] != symbol.file])

    def impact(self, symbol: Symbol) -> int:
        """The callers and a grep for their names: two steps only, where pmm goes on to the end."""
        hits = self.grep(symbol.name)
        outer = {found.name for hit in hits if (found := self.around(hit)) and not found.name.startswith("__")}
        return self.size(hits + self.grep("|".join(sorted(outer | {symbol.name}))), self.lead_up(hits))


def measure(pmm: Path, root: Path) -> None:
    def answer_bytes(*words: str) -> int:
        return len(output(pmm, *words, cwd=root).encode())

    rows = exported(pmm, root)
    symbols = [
        Symbol(row["file"], row["line"], row["end_line"], row["name"], row["qualified"])
        for row in rows
        if row["kind"] in ("function", "method", "constructor", "class") and row["file"].endswith(".py")
    ]
    calls = Counter((row["to_file"], row["to_line"]) for row in rows if row["kind"] == "call")
    functions = {(row["file"], row["line"]) for row in rows if row["kind"] in ("function", "method")}
    called = [s for s in symbols if (s.file, s.line) in functions and calls[s.file, s.line] >= 2]
    sample = random.Random(1).sample([s for s in called if "test" not in s.file and s.name[:2] != "__"], SAMPLE)

    grepper = Grepper(root, symbols)
    questions: list[Callable[[Symbol], int]] = [
        grepper.where,
        grepper.callers,
        grepper.callees,
        grepper.deps,
        grepper.impact,
    ]
    print(f"{'mean tokens':12}{'grep':>8}{'pmm':>8}{'ratio':>7}{'uncut':>8}{'ratio':>7}")
    for question in questions:
        command = question.__name__
        targets = [s.file if command == "deps" else f"{s.file}#{s.qualified}" for s in sample]
        theirs = sum(map(question, sample))
        cut = sum(answer_bytes(command, target) for target in targets)
        whole = sum(answer_bytes(command, target, "--budget=0") for target in targets)
        unit = BYTES_PER_TOKEN * len(sample)
        print(f"{command:12}{theirs // unit:8}{cut // unit:8}{cut / theirs:7.2f}{whole // unit:8}{whole / theirs:7.2f}")
