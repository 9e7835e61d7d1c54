"""Every visitor's listing, each behind a secret that only their browser tab holds, until it expires."""

import secrets
import threading
import time

from app import limits
from app.tabs.photos.listing import Listing
from engine.storage.errors import RoomlensError

SWEEP_SECONDS = 600


class ListingGone(RoomlensError):
    pass


class Visitors:
    def __init__(self) -> None:
        self._listings: dict[str, Listing] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_sweeping, daemon=True).start()

    def admit(self, model: str) -> str:
        """The secret of a new listing. On a full server, it takes the place of one whose files have expired."""
        if len(self._listings) >= limits.LISTINGS:
            self.sweep(listings_kept=limits.UPLOADS_KEPT_SECONDS)
        with self._lock:
            if len(self._listings) >= limits.LISTINGS:
                raise RoomlensError("This server is holding as many listings as it can. Try again later.")
            secret = secrets.token_urlsafe()
            self._listings[secret] = Listing(model)
            return secret

    def listing(self, secret: str) -> Listing:
        with self._lock:
            if secret not in self._listings:
                raise ListingGone("There is no such listing.")
            self._listings[secret].used = time.monotonic()
            return self._listings[secret]

    def sweep(
        self, files_kept: float = limits.UPLOADS_KEPT_SECONDS, listings_kept: float = limits.LISTINGS_KEPT_SECONDS
    ) -> None:
        """Both are seconds since a listing was last used."""
        with self._lock:
            for secret, listing in list(self._listings.items()):
                idle = time.monotonic() - listing.used
                if idle >= listings_kept:
                    self._listings.pop(secret).delete()
                elif idle >= files_kept:
                    listing.expire_files()

    def _keep_sweeping(self) -> None:
        while True:
            time.sleep(SWEEP_SECONDS)
            self.sweep()
