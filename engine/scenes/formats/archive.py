"""A zip of a scene with the files that it needs."""

import zipfile
import zlib
from pathlib import Path, PurePosixPath

from engine.storage.errors import RoomlensError

MAX_UNPACKED = 2**30  # bytes: several times a furnished home with its textures
MAX_FILES = 10_000
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile puts no bound on the memory that the others take


def unpack(archive: Path, folder: Path) -> list[Path]:
    """The files, all within `folder`, without those that macOS adds."""
    try:
        with zipfile.ZipFile(archive) as opened:
            return [Path(opened.extract(member, folder)) for member in _members(opened, archive.name)]
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise RoomlensError(f"{archive.name} is not a zip file, or is damaged.") from error
    except RuntimeError as error:  # zipfile's word for any encryption
        raise RoomlensError(f"{archive.name} has a password. Zip it without one.") from error
    except OSError as error:
        raise RoomlensError(f"Cannot unpack {archive.name}: {error.strerror or error}.") from error


def _members(opened: zipfile.ZipFile, name: str) -> list[zipfile.ZipInfo]:
    """zipfile reads no more of a member than its stated size, and writes a link as a plain file."""
    members = opened.infolist()
    if len(members) > MAX_FILES:
        raise RoomlensError(f"{name} holds more than the limit of {MAX_FILES:,} files.")
    if sum(member.file_size for member in members) > MAX_UNPACKED:
        raise RoomlensError(f"{name} unpacks to more than the limit of {MAX_UNPACKED // 2**20:,} MB.")
    if any(member.compress_type not in METHODS for member in members):
        raise RoomlensError(f"{name} has an unusual compression. Zip it with the usual one, Deflate.")
    wanted = []
    for member in members:
        member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
        path = PurePosixPath(member.filename)
        if path.is_absolute() or ".." in path.parts:
            raise RoomlensError(f"{name} holds {path}, which lies outside its folder.")
        if not member.is_dir() and "__MACOSX" not in path.parts and not path.name.startswith("."):
            wanted.append(member)
    return wanted
