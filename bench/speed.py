"""Times beside their baselines, each pair taken in turn so that a busy machine slows both."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

SHORT_RUNS = 15
SHORTEST_STATUS = 0.010  # Below this, `git status` measures little but the start of a process.
NEW_CALL = {
    ".py": "\ndef CALLEE():\n    return 1\n\ndef CALLER():\n    return CALLEE()\n",
    ".ts": "\nexport function CALLEE() { return 1 }\nexport function CALLER() { return CALLEE() }\n",
    ".js": "\nfunction CALLEE() { return 1 }\nfunction CALLER() { return CALLEE() }\n",
    ".go": "\nfunc CALLEE() int { return 1 }\nfunc CALLER() int { return CALLEE() }\n",
    ".java": "\nclass CALLERs {\n  int CALLEE() { return 1; }\n  int CALLER() { return CALLEE(); }\n}\n",
    ".rs": "\npub fn CALLEE() -> i32 { 1 }\npub fn CALLER() -> i32 { CALLEE() }\n",
    **dict.fromkeys(
        (".c", ".h", ".cc", ".cpp", ".hpp"), "\nint CALLEE(void) { return 1; }\nint CALLER(void) { return CALLEE(); }\n"
    ),
}
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0", "NO_UPDATE_CHECK": "1"}

Timer = Callable[[], float]


@dataclass(frozen=True)
class Peer:
    """Its subcommands. Both peers keep their index in `.codegraph`, and answer from it as it is."""

    package: str
    script: str
    index: str
    sync: str
    callers: str


PEERS = (
    Peer("@colbymchenry/codegraph", "npm-shim.js", index="init", sync="sync", callers="callers"),
    Peer("@optave/codegraph", "dist/cli.js", index="build", sync="build", callers="query"),
)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


class Bench:
    """Works on a clone with a throwaway home, so the code base and the user's settings stay as they are."""

    def __init__(self, scratch: Path, origin: Path, symbol: str, file: str, floor: Path) -> None:
        self.scratch, self.symbol, self.file, self.floor = scratch, symbol, Path(file), floor
        self.root = scratch / origin.name
        self.environment = {"HOME": str(scratch), "PATH": os.environ["PATH"], **NO_TELEMETRY}
        self.peak_bytes = 0
        subprocess.run(["git", "clone", "-q", origin, self.root], check=True)
        self.files = subprocess.check_output(["git", "ls-files", "-z"], cwd=self.root)
        time.sleep(1)  # Or git would distrust the timestamps and read every file each time.
        self.status()

    def run(self, *command: str | Path, stdin: bytes = b"", expect: str = "") -> float:
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as sink:
            source.write(stdin)
            source.seek(0)
            start = time.perf_counter()
            child = subprocess.Popen(
                command, stdin=source, stdout=sink, stderr=sink, cwd=self.root, env=self.environment
            )
            _, child.returncode, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            sink.seek(0)
            output = sink.read().decode(errors="replace")
        if child.returncode != 0 or expect not in output:
            raise RuntimeError(f"{' '.join(map(str, command))} failed or did not print '{expect}':\n{output[-800:]}")
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
        return seconds

    def parse(self) -> float:
        return self.run(self.floor, stdin=self.files)

    def status(self) -> float:
        return max(self.run("git", "status", "--porcelain"), SHORTEST_STATUS)

    def edit(self) -> tuple[str, str]:
        """Appends two new functions to the file, and returns the callee's name and the caller's."""
        callee, caller = f"added{time.time_ns()}", f"user{time.time_ns()}"
        with (self.root / self.file).open("a") as source:
            source.write(NEW_CALL[self.file.suffix].replace("CALLEE", callee).replace("CALLER", caller))
        return callee, caller

    def compare(self, name: str, ours: Timer, baseline: Timer, against: str, runs: int = SHORT_RUNS) -> float:
        pairs = [(ours(), baseline()) for _ in range(runs)]
        mine = statistics.median(first for first, _ in pairs)
        theirs = statistics.median(second for _, second in pairs)
        ratio = statistics.median(first / second for first, second in pairs)
        print(f"  {name:26}{mine * 1e3:10.1f} ms {ratio:8.2f} x {against} ({theirs * 1e3:.1f} ms)", flush=True)
        return mine

    def against_status(self, name: str, ours: Timer, runs: int = SHORT_RUNS) -> None:
        self.compare(name, ours, self.status, "git status", runs)

    def measure_pmm(self, pmm: Path, cold_runs: int) -> None:
        def query(*words: str | Path) -> float:
            return self.run(pmm, *words, expect=self.file.suffix)

        def cold() -> float:
            shutil.rmtree(self.root / ".git/pmm", ignore_errors=True)
            return self.run(pmm, "index") + query("callers", self.symbol) + query("map")

        def edit() -> float:
            callee, caller = self.edit()
            return self.run(pmm, "callers", callee, expect=caller)

        def in_new_worktree() -> float:
            tree = tempfile.mkdtemp(dir=self.scratch)
            self.run("git", "worktree", "add", "--detach", tree)
            return query("--root", tree, "callers", self.symbol)

        cold_seconds = self.compare("cold index", cold, self.parse, "stock parsing", cold_runs)
        self.report_size(self.root / ".git/pmm", pmm)
        self.peak_bytes = 0
        self.run(pmm, "index", "--rebuild")
        print(f"  {'peak memory':26}{self.peak_bytes / 1e6:10.1f} MB")
        query("map")
        self.compare("callers in a new worktree", in_new_worktree, lambda: cold_seconds, "cold index", cold_runs)
        self.against_status("callers", partial(query, "callers", self.symbol))
        self.against_status("callers --json", partial(query, "callers", self.symbol, "--json"))
        self.against_status("impact", partial(query, "impact", self.file))
        self.against_status("map", partial(query, "map"))
        self.against_status("edit, then callers", edit)
        self.measure_agent(pmm)

    def report_size(self, index: Path, pmm: Path) -> None:
        """Against the files in which pmm finds symbols."""
        with subprocess.Popen([pmm, "export"], cwd=self.root, env=self.environment, stdout=subprocess.PIPE) as export:
            assert export.stdout
            sources = {json.loads(line)["file"] for line in export.stdout if line.startswith(b'{"type":"symbol"')}
        source_bytes = sum((self.root / path).stat().st_size for path in sources)
        ratio = size_of(index) / source_bytes
        print(f"  {'index size':26}{size_of(index) / 1e6:10.1f} MB {ratio:8.2f} x source ({source_bytes / 1e6:.1f} MB)")

    def measure_agent(self, pmm: Path) -> None:
        (self.root / "CLAUDE.md").write_text(f"- `{self.symbol}` and `{self.file}` are frozen until the audit ends.\n")
        self.run(pmm, "init")
        self.against_status("check", partial(self.run, pmm, "check"))

        def hook(event: str, fields: dict[str, object]) -> float:
            payload: dict[str, object] = {
                "hook_event_name": event,
                "session_id": "bench",
                "cwd": str(self.root),
                **fields,
            }
            return self.run(pmm, "hook", stdin=json.dumps(payload).encode())

        def edit_hook() -> float:
            self.edit()
            return hook("PostToolUse", {"tool_name": "Edit", "tool_input": {"file_path": str(self.root / self.file)}})

        command: dict[str, object] = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
        self.against_status("hook: session start", partial(hook, "SessionStart", {"source": "startup"}))
        self.against_status("hook: prompt", partial(hook, "UserPromptSubmit", {"prompt": f"Explain {self.symbol}"}))
        self.against_status("hook: after an edit", edit_hook)
        self.against_status("hook: nothing to say", partial(hook, "PreToolUse", command))

        pipe = subprocess.PIPE
        with subprocess.Popen([pmm, "mcp"], stdin=pipe, stdout=pipe, cwd=self.root, env=self.environment) as server:

            def request(method: str, parameters: dict[str, object], expect: str) -> float:
                assert server.stdin and server.stdout
                message = {"jsonrpc": "2.0", "id": time.time_ns() // 1000, "method": method, "params": parameters}
                start = time.perf_counter()
                server.stdin.write(json.dumps(message).encode() + b"\n")
                server.stdin.flush()
                if expect.encode() not in (answer := server.stdout.readline()):
                    raise RuntimeError(f"the MCP server answered {answer!r}")
                return time.perf_counter() - start

            request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}}, "serverInfo")
            call: dict[str, object] = {"name": "callers", "arguments": {"symbol": self.symbol}}
            self.against_status("MCP callers", partial(request, "tools/call", call, self.file.suffix))

    def measure_peer(self, peer: Peer, script: Path, pmm: Path) -> None:
        def tool(*words: str, expect: str = "") -> float:
            return self.run("node", script, *words, expect=expect)

        def edit() -> float:
            callee, caller = self.edit()
            return tool(peer.sync) + tool(peer.callers, callee, expect=caller)

        index = self.root / ".codegraph"
        shutil.rmtree(index, ignore_errors=True)
        self.compare("cold index", partial(tool, peer.index), self.parse, "stock parsing", runs=1)
        self.report_size(index, pmm)
        self.against_status("callers, not refreshed", partial(tool, peer.callers, self.symbol, expect=self.symbol), 5)
        self.against_status("edit, sync, then callers", edit, 3)


def measure(pmm: Path, floor: Path, origin: Path, subject: tuple[str, str], modules: Path, cold_runs: int) -> None:
    """`modules` is the node_modules folder in which to look for the peers."""
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), origin, *subject, floor)
        print(f"{origin.name}: pmm")
        bench.measure_pmm(pmm, cold_runs)
        for peer in PEERS:
            if (script := modules / peer.package / peer.script).exists():
                print(f"{origin.name}: {peer.package}")
                try:
                    bench.measure_peer(peer, script, pmm)
                except RuntimeError as failure:
                    print(f"  not measured: {failure}")
