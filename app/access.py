"""Who may review: decided once from how the server is started, then checked on every request."""

import contextlib
import ipaddress
import re
import secrets
import tempfile
import threading
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

import platformdirs
from starlette.requests import Request

from engine.reviews.location import STORE_VARIABLE, store_folder
from engine.reviews.records import annotator_name
from engine.storage.errors import RoomlensError

REVIEWERS_VARIABLE = "ROOMLENS_REVIEWERS"
TOKEN_VARIABLE = "ROOMLENS_REVIEW_TOKEN"
HOW_TO_CONFIGURE = f"Its owner can turn it on by setting {REVIEWERS_VARIABLE} to name:password pairs, one per reviewer."
FORGETFUL_HOSTS = ("SPACE_ID", "K_SERVICE", "DYNO")  # set by Spaces, Cloud Run and Heroku, which wipe their disks
NAME_COOKIE, SESSION_COOKIE = "roomlens-name", "roomlens-session"  # two, so a leftover token never becomes a name
TOKEN_COOKIE = "roomlens-token"
TOKEN_SECONDS = 400 * 24 * 3600  # the longest that browsers keep a cookie
MIN_TOKEN = 16
SESSION_SECONDS = 14 * 24 * 3600
MIN_PASSWORD = 8
GUESSES_PER_MINUTE = 5


@dataclass(frozen=True)
class Access:
    """`reason` says why the mode is off, and is shown to anyone. A name is enough only for those who have `token`."""

    mode: Literal["name", "password", "off"]
    store: Path
    reason: str = ""
    passwords: Mapping[str, str] = field(default_factory=dict, repr=False)
    token: str = field(default="", repr=False)


class Refusal(RoomlensError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class LockedError(Refusal):
    """The browser has not shown the token."""

    def __init__(self) -> None:
        super().__init__(401, "To review, first open the link that `roomlens serve` printed in its terminal.")


def decide_access(host: str, share: bool, store: Path | None, environ: Mapping[str, str]) -> Access:
    folder = store_folder(store, environ)
    hosted = any(environ.get(variable) for variable in FORGETFUL_HOSTS)
    try:
        if hosted and not _on_a_mounted_volume(folder):
            raise RoomlensError(
                "this host wipes its disk at every restart, so judgements would be lost. "
                f"Its owner can mount a bucket and set {STORE_VARIABLE} to a folder in it."
            )
        if _is_public(folder, environ):
            raise RoomlensError("the store is inside a folder that Gradio serves by URL. Move it somewhere else.")
        if passwords := _passwords(environ.get(REVIEWERS_VARIABLE, "")):
            return Access("password", folder, passwords=passwords)
        if hosted or share or environ.get("GRADIO_ROOT_PATH") or not _is_loopback(host):
            raise RoomlensError(f"other people can reach this server, and it has no sign-in. {HOW_TO_CONFIGURE}")
        return Access("name", folder, token=_token(environ))
    except RoomlensError as error:
        return Access("off", folder, f"Reviewing is off: {error}")


class Gate:
    """Signs reviewers in and out, and names the one behind a request. Password sessions end with the process."""

    def __init__(self, access: Access) -> None:
        self.access = access
        self._cookie_name = NAME_COOKIE if access.mode == "name" else SESSION_COOKIE
        self._sessions: dict[str, tuple[str, float]] = {}  # token: name, expiry
        self._wrong_guesses: deque[tuple[float, str]] = deque(maxlen=10_000)
        self._lock = threading.Lock()

    def reviewer(self, request: Request) -> str:
        self._admit(request)
        token = request.cookies.get(self._cookie_name, "")
        if token and self.access.mode == "name":
            return annotator_name(unquote(token))
        name, expiry = self._sessions.get(token, ("", 0.0))
        if expiry < time.time():
            raise Refusal(401, "Sign in on the Review tab first.")
        return name

    def unlock(self, request: Request, token: str) -> str:
        """The Set-Cookie header that lets this browser in. The token is the proof, so any site may link with it."""
        if not self._is_token(token):
            raise Refusal(401, "That is not this server's link. Copy it whole from the terminal of `roomlens serve`.")
        return _cookie(request, TOKEN_COOKIE, quote(token, safe=""), TOKEN_SECONDS)

    def sign_in(self, request: Request, name: str, password: str) -> str:
        """The Set-Cookie header of a new session."""
        self._admit(request)
        name = annotator_name(name)
        if self.access.mode == "name":
            return _cookie(request, self._cookie_name, quote(name, safe=""), SESSION_SECONDS)
        name = self._account(name, password)
        token = secrets.token_urlsafe(32)
        self._sessions[token] = (name, time.time() + SESSION_SECONDS)
        return _cookie(request, self._cookie_name, token, SESSION_SECONDS)

    def sign_out(self, request: Request) -> str:
        """The Set-Cookie header that clears the session."""
        self._admit(request)
        self._sessions.pop(request.cookies.get(self._cookie_name, ""), None)
        return _cookie(request, self._cookie_name, "", 0)

    def _admit(self, request: Request) -> None:
        if self.access.mode == "off":
            raise Refusal(403, self.access.reason)
        # Gradio lets any site read responses with cookies, unless it is serving localhost.
        if _comes_from_another_site(request):
            raise Refusal(403, "Reviews can only be used from the Roomlens page itself. Behind a proxy, serve HTTPS.")
        # Nothing in a request tells this computer's browser from a proxy that passes on anyone's.
        if self.access.mode == "name" and not self._is_token(unquote(request.cookies.get(TOKEN_COOKIE, ""))):
            raise LockedError

    def _is_token(self, given: str) -> bool:
        return bool(self.access.token) and _same_secret(given, self.access.token)

    def _account(self, typed: str, password: str) -> str:
        key, now = typed.casefold(), time.monotonic()
        with self._lock:
            if sum(name == key and now - when < 60 for when, name in self._wrong_guesses) >= GUESSES_PER_MINUTE:
                raise Refusal(429, "Too many wrong passwords. Wait a minute, then try again.")
            for name, expected in self.access.passwords.items():
                if name.casefold() == key and _same_secret(password, expected):
                    return name
            self._wrong_guesses.append((now, key))
        raise Refusal(401, "Wrong name or password.")


def _same_secret(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(errors="surrogatepass"), expected.encode(errors="surrogatepass"))


def _cookie(request: Request, name: str, value: str, seconds: int) -> str:
    """Over HTTPS it works inside another site's frame, as on Spaces, and is then good under that site alone."""
    https = request.headers.get("origin", "").startswith("https:")
    # Written by hand, since http.cookies knows Partitioned only from Python 3.14.
    reach = "SameSite=None; Secure; Partitioned" if https else "SameSite=Strict"
    return f"{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; {reach}"


def _token(environ: Mapping[str, str]) -> str:
    """Kept for the next start, so that a browser needs the link only once. Failing that, it lasts for this run."""
    if chosen := environ.get(TOKEN_VARIABLE):
        if len(chosen) < MIN_TOKEN:
            raise RoomlensError(f"{TOKEN_VARIABLE} must have {MIN_TOKEN} characters or more.")
        return chosen
    file, fresh = platformdirs.user_data_path("roomlens", appauthor=False) / "review-token", secrets.token_urlsafe(32)
    if not _is_public(file.resolve(), environ):
        with contextlib.suppress(OSError, ValueError):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(mode=0o600)
            if len(kept := file.read_text("ascii").strip()) >= MIN_TOKEN:
                return kept
            file.write_text(fresh)
    return fresh


def _passwords(setting: str) -> dict[str, str]:
    """Errors are shown to visitors, so they never quote the setting."""
    passwords: dict[str, str] = {}
    for number, entry in enumerate(filter(str.strip, re.split(r"[,\n]", setting)), 1):
        name, _, password = (part.strip() for part in entry.partition(":"))
        if not name or len(password) < MIN_PASSWORD:
            raise RoomlensError(
                f"entry {number} of {REVIEWERS_VARIABLE} must be name:password, "
                f"with a password of {MIN_PASSWORD} characters or more and no comma."
            )
        if name.casefold() in map(str.casefold, passwords):
            raise RoomlensError(f"entry {number} of {REVIEWERS_VARIABLE} repeats a name.")
        passwords[annotator_name(name)] = password
    return passwords


def _on_a_mounted_volume(folder: Path) -> bool:
    scratch = (Path(tempfile.gettempdir()).resolve(), Path("/dev"), Path("/run"))  # often mounts, never kept
    mounted = any(path.is_mount() for path in (folder, *folder.parents[:-1]))
    return mounted and not any(folder.is_relative_to(path) for path in scratch)


def _is_public(path: Path, environ: Mapping[str, str]) -> bool:
    cache = environ.get("GRADIO_TEMP_DIR") or str(Path(tempfile.gettempdir()) / "gradio")
    allowed = environ.get("GRADIO_ALLOWED_PATHS", "").split(",")
    return any(path.is_relative_to(Path(folder.strip()).resolve()) for folder in (cache, *allowed) if folder.strip())


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _comes_from_another_site(request: Request) -> bool:
    headers = request.headers
    if "sec-fetch-site" in headers:  # browsers send it over HTTPS and to localhost
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    host = headers.get("x-forwarded-host") or headers.get("host")
    return "origin" in headers and headers["origin"].partition("://")[2] != host
