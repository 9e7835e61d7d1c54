"""`roomlens generate`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.storage.errors import RoomlensError


def generate(
    out: Annotated[Path, typer.Option(help="The 3D-FRONT root to create or add to.", file_okay=False)],
    count: Annotated[int, typer.Option(min=1, help="How many homes.")] = 12,
    first_seed: Annotated[int, typer.Option(min=0, max=10**12, help="Each seed always gives the same home.")] = 0,
) -> None:
    """Write furnished homes in the formats of 3D-FRONT and 3D-FUTURE, ready for `index` and `render`."""
    from tqdm import tqdm

    from engine.generator.generate import write_homes

    try:
        write_homes(out, tqdm(range(first_seed, first_seed + count), unit="home", disable=None))
    except OSError as error:
        raise RoomlensError(f"Cannot write to {out}: {error.strerror}.") from error
    typer.echo(f"Wrote {count} {'home' if count == 1 else 'homes'} to {out}.", err=True)
