#!/usr/bin/env python3
"""Measure pmm on real code bases. `./dev bench` builds what is needed and runs this."""

import argparse
import subprocess
import sys
from pathlib import Path

import accuracy
import impact
import speed
import tokens
from corpus import Corpus, known_corpora
from programs import output

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / ".deps/bench"


def measure_speed(args: argparse.Namespace, corpus: Corpus | None, folder: Path) -> None:
    symbol, file = args.ask or ((corpus.symbol, corpus.file) if corpus else ("", ""))
    if not symbol:
        sys.exit(f"name a symbol and a file of {folder.name} with --ask")
    modules = args.peers or Path(output("npm", "root", "--global", cwd=ROOT).strip())
    speed.measure(args.pmm, args.floor, folder, (symbol, file), modules, args.runs)


def measure_accuracy(args: argparse.Namespace, corpus: Corpus | None, folder: Path) -> None:
    truth = args.truth / f"{folder.name}.tsv.gz"
    if not truth.exists():
        if not corpus:
            sys.exit(f"make {truth} with one of bench/oracles")
        accuracy.make_truth(corpus, folder, truth, WORK)
    accuracy.score(args.pmm, folder, truth, args.show)


def absolute(path: str) -> Path:
    return Path(path).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("measure", nargs="?", choices=("speed", "accuracy", "impact", "tokens"), default="speed")
    parser.add_argument("names", nargs="*", metavar="CORPUS", help="a name in bench/corpora.tsv, or a git repository")
    parser.add_argument("--pmm", type=absolute, default=ROOT / "build/pmm")
    parser.add_argument("--floor", type=absolute, default=ROOT / "build/parse_floor", help="the stock parser")
    parser.add_argument("--corpora", type=absolute, default=WORK / "corpora", help="where the corpora are kept")
    parser.add_argument("--ask", nargs=2, metavar=("SYMBOL", "FILE"), help="speed: what to ask about")
    parser.add_argument("--runs", type=int, default=3, help="speed: how many cold runs")
    parser.add_argument("--peers", type=absolute, help="speed: the node_modules with the peers, if not the global one")
    parser.add_argument("--truth", type=absolute, default=WORK / "truth", help="accuracy: the folder of NAME.tsv.gz")
    parser.add_argument("--python", default="/usr/bin/python3", help="impact: one that has pytest and coverage")
    parser.add_argument("--show", type=int, default=0, help="accuracy, impact: print this many mistakes")
    return parser.parse_intermixed_args()


def main() -> None:
    args = parse_arguments()
    corpora = known_corpora()
    whole = [name for name, corpus in corpora.items() if corpus.source.startswith("github:")]
    usual = {
        "speed": [name for name, corpus in corpora.items() if corpus.symbol],
        "accuracy": [name for name, corpus in corpora.items() if not corpus.symbol and name not in whole],
        "impact": [name for name in whole if corpora[name].language in ("python", "go")],
        "tokens": [name for name in whole if corpora[name].language == "python"],
    }
    WORK.mkdir(parents=True, exist_ok=True)
    for name in args.names or usual[args.measure]:
        corpus = corpora.get(name)
        if not corpus and not Path(name, ".git").exists():
            sys.exit(f"{name} is neither a git repository nor one of {', '.join(corpora)}")
        folder = corpus.checkout(args.corpora) if corpus else absolute(name)
        match args.measure:
            case "speed":
                measure_speed(args, corpus, folder)
            case "accuracy":
                measure_accuracy(args, corpus, folder)
            case "impact":
                impact.measure(args.pmm, folder, WORK, args.python, args.show)
            case "tokens":
                tokens.measure(args.pmm, folder)


if __name__ == "__main__":
    try:
        main()
    except (RuntimeError, OSError, subprocess.CalledProcessError) as failure:
        sys.exit(f"bench: {failure}")
