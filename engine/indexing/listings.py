"""`listings.csv`: what an owner says about each folder of photos."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from unicodedata import normalize

from engine.homes.amounts import parse_area, parse_price, parse_rooms
from engine.homes.listing import Listing
from engine.storage.errors import RoomlensError
from engine.storage.spreadsheet import read_table

COLUMNS = ("id", "title", "description", "price", "location", "link", "bedrooms", "bathrooms", "area")
SQUARE_FEET_COLUMN = "area_sq_ft"
ALIASES = {
    **dict.fromkeys(["folder", "listing", "listing_id", "name"], "id"),
    **dict.fromkeys(["area_m2", "area_m²", "area_sqm", "size"], "area"),
    **dict.fromkeys(["area_sqft", "area_ft2", "area_ft²", "sqft", "sq_ft"], SQUARE_FEET_COLUMN),
    **{"rent": "price", "url": "link", "beds": "bedrooms", "baths": "bathrooms", "address": "location"},
}
NOT_GIVEN = {"", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "poa", "tbc", "tbd", "on request"}


def read_listings(path: Path, folders: Collection[str], warn: Callable[[str], None]) -> dict[str, tuple[str, Listing]]:
    """The description and the fields of each folder that a row names, by its `id` or else by its `title`."""
    by_key = {_key(folder): folder for folder in folders}
    listings: dict[str, tuple[str, Listing]] = {}
    for row in read_table(path, (), (*COLUMNS, SQUARE_FEET_COLUMN), ALIASES):
        where = f"{path.name}, line {row.line}"
        name = row.cells.get("id") or row.cells.get("title", "")
        folder = name if name in folders else by_key.get(_key(name))
        if folder is None:
            warn(f"{where}: no folder is named {name!r}, so the row is left out. Put the folder's name under `id`.")
        elif folder in listings:
            raise RoomlensError(f"{where}: a second row for {folder}. Keep one.")
        else:
            try:
                listings[folder] = row.cells.get("description", ""), _listing(row.cells)
            except RoomlensError as error:
                raise RoomlensError(f"{where}: {error}") from error
    return listings


def _listing(cells: dict[str, str]) -> Listing:
    given = {column: cell.replace("\xa0", " ") for column, cell in cells.items() if cell.casefold() not in NOT_GIVEN}
    price, currency = parse_price(given["price"]) if "price" in given else (None, None)
    area = given.get("area") or given.get(SQUARE_FEET_COLUMN)
    return Listing(
        title=given.get("title"),
        price=price,
        currency=currency,
        location=given.get("location"),
        link=_web_link(given["link"]) if "link" in given else None,
        bedrooms=parse_rooms(given["bedrooms"]) if "bedrooms" in given else None,
        bathrooms=parse_rooms(given["bathrooms"]) if "bathrooms" in given else None,
        area=parse_area(area, in_feet="area" not in given) if area else None,
    )


def _web_link(text: str) -> str:
    if re.match(r"[\w-]+(\.[\w-]+)+(/|$)", text):
        return f"https://{text}"
    if not re.match("https?://", text, re.IGNORECASE):
        raise RoomlensError(f"{text!r} is not a web address. Start it with https://.")
    return text


def _key(name: str) -> str:
    """Spreadsheets drop leading zeros, macOS decomposes accents, and people vary case and spacing."""
    return re.sub(r"[\W_]+", "", normalize("NFKC", name).casefold()).lstrip("0")
