"""A folder that the user named, in which we replace or delete only what we recorded writing."""

from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from engine.storage.errors import RoomlensError
from engine.storage.files import file_digest, write_atomically

LEDGER = ".roomlens-written"


class OutputFolder:
    """Its ledger has a line for each file written: the SHA-256 and the name, as `sha256sum` prints them.

    So a file of ours that the user has edited since is theirs. Names are paths below the folder, with `/`.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        ledger = root / LEDGER
        lines = ledger.read_text("utf-8", "replace").splitlines() if ledger.is_file() else []
        self._written = {(digest, name) for digest, _, name in (line.partition("  ") for line in lines)}

    def check(self, names: Iterable[str]) -> None:
        """Refuse if writing any of these would lose something of the user's. Call it before slow work."""
        if self.root.exists() and not self.root.is_dir():
            raise RoomlensError(f"{self.root} is a file, and the output needs a folder.")
        for name in names:
            if not self._is_replaceable(name):
                raise RoomlensError(
                    f"{self.root / name} would be overwritten, and Roomlens has no record of writing it as it is now. "
                    "Move or delete it, or write somewhere else."
                )

    def write(self, files: Mapping[str, bytes]) -> None:
        """In their order, each atomically. If one is refused, none is written."""
        digests = {name: sha256(content).hexdigest() for name, content in files.items()}
        self.check(name for name in files if self._digest_of(name) != digests[name])
        self._record(digests)  # first, so that a kill leaves no file of ours unrecorded
        for name, content in files.items():
            write_atomically(self.root / name, content)

    def adopt(self, names: Iterable[str]) -> None:
        """Record files that a manifest of ours shows to be ours, unless the ledger has ever named them."""
        known = {name for _, name in self._written}
        self._record({name: digest for name in names if name not in known and (digest := self._digest_of(name))})

    def remove_others(self, keep: Collection[str], pattern: str) -> None:
        """Delete the files of ours that match the glob `pattern` and are not in `keep`: an earlier run's leftovers."""
        for path in list(self.root.glob(pattern)):
            name = path.relative_to(self.root).as_posix()
            if name not in keep and (self._digest_of(name), name) in self._written:
                path.unlink()

    def _is_replaceable(self, name: str) -> bool:
        path = self.root / name
        if not path.exists():
            return not path.is_symlink()
        return path.is_file() and (path.stat().st_size == 0 or (file_digest(path), name) in self._written)

    def _digest_of(self, name: str) -> str | None:
        path = self.root / name
        return file_digest(path) if path.is_file() else None

    def _record(self, digests: Mapping[str, str]) -> None:
        new = sorted({(digest, name) for name, digest in digests.items()} - self._written)
        if new:
            self.root.mkdir(parents=True, exist_ok=True)
            with (self.root / LEDGER).open("a", encoding="utf-8") as ledger:
                ledger.writelines(f"{digest}  {name}\n" for digest, name in new)
            self._written.update(new)
