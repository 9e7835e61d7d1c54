"""Reads labels from JSON, JSON Lines or a spreadsheet, in the spellings that people and their tools give them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.photos.labels import AA, CO, EVIDENCE_KEYS, FACES, GC, SL, TASKS, VIEW, readable
from engine.photos.traits import FEATURES, FLAWS
from engine.reviews.answers import EXTRA_KEYS, QUESTIONS, checked_extras, tasks_asked
from engine.reviews.exchange import label_studio
from engine.storage.errors import RoomlensError
from engine.storage.jsonl import lines_of
from engine.storage.spreadsheet import column_key, read_table, read_text

COLUMNS = ("file", *TASKS, *FACES, *EVIDENCE_KEYS, *EXTRA_KEYS, "name", "split", "note")
ALIASES = (
    {column_key(task.title): key for key, task in TASKS.items()}
    | {TASKS[axis].short.lower(): axis for axis in (SL, AA, CO, GC)}
    | {f"{prefix}_{face}": face for prefix in (GC, "gc") for face in FACES}
    | {"filename": "file", "file_name": "file", "main_facility": "main", "subfacility": "sub", "notes": "note"}
)
BLANKS = ("", "null", "none", "nan", "na", "n/a", "#n/a", "-", "–", "—")
SHORTHAND = {CO: {"<20": "under_20", "20-39": "20_to_39", "40-59": "40_to_59", "60+": "60_plus"}}
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TRUTHS = {"true": True, "false": False}


@dataclass(frozen=True)
class LabelRow:
    """`cells` is by canonical column name: text from CSV, any value from JSON. `place` is like "line 3"."""

    place: str
    cells: Mapping[str, Any]

    @property
    def from_label_studio(self) -> bool:
        return label_studio.is_export(self.cells)

    @property
    def author(self) -> str:
        """Who Label Studio says labelled it, if anyone."""
        return self.text("annotator") if self.from_label_studio else ""

    @property
    def unread_columns(self) -> set[str]:
        return self.cells.keys() - {"", *COLUMNS, *(label_studio.BOOKKEEPING if self.from_label_studio else ())}

    def text(self, column: str) -> str:
        value = self.cells.get(column)
        if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
            value = "; ".join(value)
        return "" if value is None else str(value).encode(errors="replace").decode().strip()

    def answers(self) -> dict[str, int | str | None]:
        """For each question that the file has a column for: its answer, or None for an empty cell."""
        texts = {key: self.text(key) for key in QUESTIONS if key in self.cells}
        if GC in self.cells and not any(texts.get(face) for face in FACES):
            texts |= _faces(self.text(GC))
        answers = {key: _answer(key, text) for key, text in texts.items()}
        if not _is_blank(self.text(GC)):
            together = {face: _answer(face, text) for face, text in _faces(self.text(GC)).items()}
            if together != {face: answers.get(face) for face in FACES}:
                raise RoomlensError(f"{GC} and the columns {', '.join(FACES)} disagree")
        if answers.get(VIEW) == "none" and "main" in answers and VIEW not in tasks_asked(answers):
            answers[VIEW] = None  # here "None" is how a script wrote an empty cell
        return answers

    def extras(self) -> dict[str, Any]:
        """As `answers`, for appeal, flaws and features. `none` or `[]` says that there are no flaws, or no features."""
        texts = {key: self.text(key) for key in EXTRA_KEYS if key in self.cells}
        given = {key: text for key, text in texts.items() if not _is_blank(text) or _says_none(key, text)}
        read = {key: _appeal(text) if key == "appeal" else _names(text) for key, text in given.items()}
        return dict.fromkeys(texts) | checked_extras(read)

    def evidence(self, key: str) -> Any:
        """The cell as JSON would have held it, None if empty, or else its text. Not yet checked."""
        text = self.text(key).casefold()
        if _is_blank(text):
            return None
        if key == "components":
            return re.findall(r"\w+", text)
        if key == "openness_percent":
            return _whole_number(text.rstrip("% "), text)
        planes = re.findall(r"(floor|ceiling|walls)\W+([\w.]+)", text)
        return {plane: TRUTHS.get(value, _whole_number(value, value)) for plane, value in planes}


def read_label_rows(path: Path) -> list[LabelRow]:
    if any(suffix.lower() in JSON_SUFFIXES for suffix in path.suffixes[-2:]) and path.suffix.lower() != ".csv":
        rows = [_json_row(path, place, record) for place, record in _json_records(path)]
    else:
        rows = [_row(f"line {row.line}", row.cells) for row in read_table(path, (), COLUMNS, ALIASES)]
    if rows and not any("file" in row.cells for row in rows):
        raise RoomlensError(f"{path.name} has no column named file, or image.")
    return rows


def _json_records(path: Path) -> list[tuple[str, Any]]:
    if path.suffix.lower() == ".json" and (text := read_text(path)).lstrip().startswith("["):
        return [(f"entry {number}", record) for number, record in enumerate(_parsed(text) or [None], 1)]
    return [(f"line {number}", _parsed(line)) for number, line in lines_of(path)]


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _json_row(path: Path, place: str, record: Any) -> LabelRow:
    if not isinstance(record, dict):
        raise RoomlensError(
            f"{path.name}, {place}: not a whole JSON list of {{...}}, nor JSON Lines, which has one on each line."
        )
    if "annotations" in record and "data" in record:
        raise RoomlensError(f"{path.name} is Label Studio's full JSON. Export as JSON-MIN or CSV instead.")
    return _row(place, {ALIASES.get(column_key(key), column_key(key)): value for key, value in record.items()})


def _row(place: str, cells: Mapping[str, Any]) -> LabelRow:
    photo = next((column for column in ("file", *label_studio.PHOTO_COLUMNS) if column in cells), None)
    cells = {"file" if column == photo else column: value for column, value in cells.items()}
    if label_studio.is_export(cells):
        cells = {column: label_studio.unwrapped(value) for column, value in cells.items()}
    return LabelRow(place, cells)


def _is_blank(text: str) -> bool:
    return text.casefold() in BLANKS


def _spelling(text: str) -> str:
    return re.sub(r"[\s_/%–-]+", "", text.casefold())


def _spellings(key: str) -> dict[str, int | str]:
    if key in FACES:
        return {_spelling(meaning): code for code, meaning in TASKS[GC].values.items()}
    words = [value for value in QUESTIONS[key].values if isinstance(value, str)]
    written = {text: value for value in words for text in (value, readable(value))} | SHORTHAND.get(key, {})
    return {_spelling(text): value for text, value in written.items()}


SPELLINGS = {key: _spellings(key) for key in QUESTIONS}
NAMES = {_spelling(text): name for name in (*FLAWS, *FEATURES) for text in (name, readable(name))}


def _says_none(key: str, text: str) -> bool:
    """Not "None", which is how a script writes an empty cell."""
    return key != "appeal" and text in ("none", "NONE")


def _appeal(text: str) -> int | str:
    """`score` gives a fraction."""
    return round(float(text.replace(",", "."))) if re.fullmatch(r"[0-9]([.,][0-9]+)?", text) else text[:60]


def _names(text: str) -> list[str]:
    names: list[str] = []
    for phrase in re.findall(r"\w[\w -]*", text.casefold()):
        whole = NAMES.get(_spelling(phrase))
        names += [whole] if whole else phrase.split()
    return [name[:60] for name in names if name != "none"]


def _whole_number(text: str, otherwise: Any) -> Any:
    """Spreadsheets write 3 as 3.0, 3,00 or 3E+00. Three zeros could be a thousands separator."""
    match = re.fullmatch(r"([0-9]{1,3})(?:[.,]0{1,2})?(?:[Ee]\+00)?", text)
    return int(match[1]) if match else otherwise


def _answer(key: str, text: str) -> int | str | None:
    answer = SPELLINGS[key].get(_spelling(text), _whole_number(text, None))
    if answer in QUESTIONS[key].values or _is_blank(text):
        return answer
    raise RoomlensError(f"{key} is {text[:60]!r}, but must be one of {', '.join(map(str, QUESTIONS[key].values))}")


def _faces(text: str) -> dict[str, str]:
    """From `{"front": 4, "side": 1, "roof": 2}`, `front=4; side=1; roof=2`, or `4/1/2` in that order."""
    if _is_blank(text):
        return dict.fromkeys(FACES, "")
    if codes := re.fullmatch(r"[(\[]?(\d)[\s,;/|-]*(\d)[\s,;/|-]*(\d)[)\]]?", text):
        return dict(zip(FACES, codes.groups(), strict=True))
    before, *parts = (part.strip("{}\"':=,;/| ") for part in re.split(f"({'|'.join(FACES)})", text.casefold()))
    if before or sorted(parts[::2]) != sorted(FACES):
        raise RoomlensError(
            f"{GC} is {text[:60]!r}. Write it as front=4 side=1 roof=2, which no spreadsheet turns into a date"
        )
    return dict(zip(parts[::2], parts[1::2], strict=True))
