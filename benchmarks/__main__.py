"""Every speed benchmark in turn, as Markdown: `python -m benchmarks DATA`.

DATA holds the research data: `apartments-benchmark/`, `wishes/`, `photos/`, `hotels/`, `lets/` and `front/`.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness import REPOSITORY
from engine.generator.generate import write_homes


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, resolve_path=True)],
    only: Annotated[list[str] | None, typer.Option(help="A benchmark's name; may be repeated.")] = None,
) -> None:
    apartments = data / "apartments-benchmark"
    with tempfile.TemporaryDirectory() as folder:
        homes = Path(folder) / "homes"
        write_homes(homes, range(10))
        runs: dict[str, list[str | Path]] = {
            "interfaces": [data],
            "serving": [data / "hotels"],
            "search": [apartments / "apartments.jsonl.xz", data / "wishes" / "wishes.jsonl"],
            "scorers.paper": [data / "photos"],
            "scorers.speed": [data / "hotels"],
            "scorers.indexing": [data / "lets" / "listings"],
            "render": [homes],
            "review": [],
            "listings": [],
            "load": [data / "photos"],
            "retrieval": [apartments, "--models", Path(folder) / "retrievers"],
        }
        if unknown := set(only or ()) - set(runs):
            raise typer.BadParameter(f"no benchmark {', '.join(unknown)}; there are {', '.join(runs)}")
        for name in only or runs:
            print(f"\n## {name}\n", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *runs[name]], check=True, cwd=REPOSITORY)


typer.run(main)
