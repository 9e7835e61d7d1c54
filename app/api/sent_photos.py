"""The photos of a `/score` request: Gradio's records of uploads, or URLs, which are fetched only as they are needed."""

import asyncio
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import httpx
import safehttpx
from gradio.utils import get_upload_folder, is_in_or_equal

from app import limits
from engine.engine import Engine
from engine.photos.decode import MAX_BYTES
from engine.photos.results import FailedPhoto, PhotoResult
from engine.storage.errors import RoomlensError


@dataclass(frozen=True)
class _Sent:
    name: str
    source: str

    @property
    def is_url(self) -> bool:
        return self.source.lower().startswith(("http://", "https://"))


def score_sent(engine: Engine, files: Sequence[object], model: str | None) -> Iterator[PhotoResult]:
    """A URL that cannot be fetched fails as an unreadable file does, and the rest are scored."""
    photos = list(map(_sent, files))
    with tempfile.TemporaryDirectory(prefix="roomlens-") as folder:
        problems: dict[Path, str] = {}

        def on_disk(number: int, photo: _Sent) -> tuple[str, Path]:
            path = Path(folder, str(number)) if photo.is_url else Path(photo.source)
            if photo.is_url and (problem := asyncio.run(_fetch(photo.source, path))):
                problems[path] = problem
            return photo.name, path

        for photo, result in zip(photos, engine.score(map(on_disk, range(len(photos)), photos), model), strict=True):
            if photo.is_url:
                result.path.unlink(missing_ok=True)
            yield FailedPhoto(result.name, result.path, problems[result.path]) if result.path in problems else result


def _sent(file: object) -> _Sent:
    source, name = (file.get("path"), file.get("orig_name")) if isinstance(file, dict) else (file, None)
    if isinstance(source, str) and "\0" not in source:
        photo = _Sent(str(name or PurePosixPath(source.partition("?")[0]).name), source)
        if photo.is_url or is_in_or_equal(source, get_upload_folder()):
            return photo
    raise RoomlensError("Each photo must be a URL, or a file that was uploaded to this server.")


async def _fetch(url: str, path: Path) -> str | None:
    """What went wrong, if anything. safehttpx refuses private addresses, after redirects too."""
    try:
        async with asyncio.timeout(limits.FETCH_SECONDS):
            response = await safehttpx.get(url, follow_redirects=True, max_bytes=MAX_BYTES)
    except TimeoutError:
        return f"the download took over {limits.FETCH_SECONDS} seconds"
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError) as error:
        return f"cannot fetch the URL: {error or type(error).__name__}"
    if not response.is_success:
        return f"the URL answered {response.status_code}"
    path.write_bytes(response.content)
    return None
