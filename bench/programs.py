"""Running pmm and other programs for their output."""

import json
import subprocess
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def output(*command: str | Path, cwd: Path) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True)


def exported(pmm: Path, root: Path) -> list[Row]:
    """The symbols and edges of a project. No index is left in it."""
    return [json.loads(line) for line in output(pmm, "--root", root, "--no-cache", "export", cwd=root).split("\n")[:-1]]
