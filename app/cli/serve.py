"""`roomlens serve`."""

from pathlib import Path
from typing import Annotated

import typer

import assets
from app.cli.options import AdapterFolder, CatalogFolder, ModelName, RetrieverFolder, chosen_adapter
from engine.engine import Engine, Settings


def serve(
    catalog: CatalogFolder = None,
    retriever: RetrieverFolder = None,
    model: ModelName = None,
    adapter: AdapterFolder = None,
    store: Annotated[Path | None, typer.Option(help="Where reviews are kept.", file_okay=False)] = None,
    models: Annotated[
        Path | None, typer.Option(help="3D-FUTURE-model, to furnish uploaded scenes.", exists=True, file_okay=False)
    ] = None,
    host: Annotated[str | None, typer.Option(help="Default: GRADIO_SERVER_NAME, else 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: GRADIO_SERVER_PORT, else 7860.")] = None,
    share: Annotated[bool, typer.Option("--share", help="Also serve through a public gradio.live link.")] = False,
) -> None:
    """Serve the page and the HTTP API."""
    from app.page import Hosting, Page

    engine = Engine(Settings(catalog or assets.DEMO_CATALOG, retriever, chosen_adapter(model, adapter)))
    Page(engine, Hosting(host, port, share, store, models)).serve()
