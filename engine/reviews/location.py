"""Where reviews are kept unless a folder is named."""

from collections.abc import Mapping
from pathlib import Path

STORE_VARIABLE = "ROOMLENS_STORE"


def store_folder(named: Path | None, environ: Mapping[str, str]) -> Path:
    data_home = Path(environ.get("XDG_DATA_HOME") or "~/.local/share")
    return Path(named or environ.get(STORE_VARIABLE) or data_home / "roomlens" / "reviews").expanduser().resolve()
