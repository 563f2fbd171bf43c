"""Real code bases, from package registries and GitHub, as git repositories."""

import csv
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Corpus:
    """A row of corpora.tsv, in which "-" stands for nothing."""

    name: str
    language: str
    source: str  # npm:PACKAGE@VERSION, deb:PACKAGE[=VERSION] or github:OWNER/NAME@COMMIT
    # The part to keep. It may pass through an archive, as in x.tar.xz!x/lib. What follows "./" stays a subfolder.
    folder: str
    symbol: str  # What the speed benchmark asks about.
    file: str
    oracle_options: str

    def checkout(self, home: Path) -> Path:
        target = home / self.name
        if not (target / ".git").is_dir():
            home.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=home) as work:
                self._unpack(Path(work)).rename(target)
        return target

    def _unpack(self, work: Path) -> Path:
        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=work, check=True, stdout=subprocess.DEVNULL)

        registry, package = self.source.split(":", 1)
        tree, kept = work / "tree", work / "kept"
        if registry == "github":
            repository, commit = package.split("@")
            run("git", "clone", "-q", f"https://github.com/{repository}", kept)
            run("git", "-C", kept, "checkout", "-q", commit)
            return kept

        tree.mkdir()
        if registry == "npm":
            run("npm", "pack", "--silent", "--ignore-scripts", package)
            run("tar", "xzf", next(work.glob("*.tgz")), "-C", tree, "--strip-components=1")
        else:
            run("apt-get", "download", "-qq", package)
            run("dpkg-deb", "-x", next(work.glob("*.deb")), tree)

        archive, _, folder = self.folder.rpartition("!")
        if archive:
            shutil.unpack_archive(tree / archive, tree)
        destination = kept / folder.rpartition("./")[2] if "./" in folder else kept
        destination.parent.mkdir(parents=True, exist_ok=True)
        (tree / folder).resolve().rename(destination)

        settings = ("user.name=corpus", "user.email=corpus@example.invalid", "gc.auto=0")
        git = ["git", "-C", str(kept), *(word for setting in settings for word in ("-c", setting))]
        run(*git, "init", "-q")
        run(*git, "add", "-A", "-f")
        run(*git, "commit", "-q", "-m", self.source)
        return kept


def known_corpora() -> dict[str, Corpus]:
    with Path(__file__).with_name("corpora.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {row["name"]: Corpus(*("" if cell == "-" else cell for cell in row.values())) for row in rows}
