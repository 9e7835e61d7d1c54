"""`roomlens search`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import assets
from app.cli.options import AsJson, CatalogFolder, RetrieverFolder, print_json
from engine.engine import Engine, Settings
from engine.storage.errors import RoomlensError

if TYPE_CHECKING:
    from engine.search.results import Results


def search(
    wish: Annotated[list[str] | None, typer.Argument(help="What you are looking for.", show_default=False)] = None,
    wishes: Annotated[
        Path | None, typer.Option(help="JSON Lines: a `wish`, and `only` some ids.", dir_okay=False)
    ] = None,
    catalog: CatalogFolder = None,
    retriever: RetrieverFolder = None,
    top: Annotated[int, typer.Option(min=1, help="How many homes for each wish.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Rank homes by how well they meet a wish."""
    if bool(wish) == bool(wishes):
        raise RoomlensError('Give either a wish, as in: roomlens search "2 bed, balcony", or --wishes FILE.')
    requests = list(_read_wishes(wishes)) if wishes else [(" ".join(wish or ()), None)]
    engine = Engine(Settings(catalog or assets.DEMO_CATALOG, retriever))
    for text, only in requests:
        results = engine.search(text, top) if only is None else engine.search(text, len(only), only=only)
        if as_json:
            print_json(results.to_json())
        else:
            typer.echo("\n".join(_lines(results, titled=len(requests) > 1)))


def _read_wishes(path: Path) -> Iterator[tuple[str, list[str] | None]]:
    from pydantic import BaseModel, ValidationError

    from engine.storage.jsonl import lines_of, problem_in

    class Line(BaseModel, coerce_numbers_to_str=True):
        wish: str
        only: list[str] | None = None

    for number, line in lines_of(path):
        try:
            request = Line.model_validate_json(line)
        except ValidationError as error:
            raise RoomlensError(f"{path.name}, line {number}: {problem_in(error)}") from error
        yield request.wish, request.only


def _lines(results: "Results", titled: bool) -> Iterator[str]:
    from app.wording import mark

    if titled:
        yield f"\n> {results.text}"
    yield " ".join(filter(None, [results.summary, results.notice]))
    if results.ignored:
        yield f"Ignored: {', '.join(f'“{words}”' for words in results.ignored)}."
    for rank, hit in enumerate(results.hits, 1):
        findings = "  ".join(f"{mark(finding)} {finding.wish.label}" for finding in hit.findings)
        yield f"{rank:3}. {hit.home.id}  {hit.score:.2f}  {findings}"
