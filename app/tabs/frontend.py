"""What a tab's folder gives the browser: HTML from `templates/`, and styles and ES modules from `static/`."""

import hashlib
import json
from pathlib import Path
from typing import Any

import gradio as gr
import jinja2
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

TABS = Path(__file__).parent
STATIC_FOLDERS = sorted(TABS.glob("**/static"))
STYLESHEETS = sorted(TABS.glob("**/static/*.css"))
# With server-side rendering, Gradio's front proxy passes on only its own prefixes.
ROUTES_PREFIX = "/gradio_api"
# The address changes with any module, so a browser never runs a cached one beside newer ones.
_VERSION = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(TABS.glob("**/static/*.js")))).hexdigest()[:12]
_MODULES_PATH = f"{ROUTES_PREFIX}/modules/{_VERSION}"

# Gradio runs this as a function's body. `root` is the page's own address: a proxy may hide it from the server.
_LOADER = """
const root = new URL(".", document.baseURI).href.slice(0, -1);
import(root + {module}).then(
  (module) => module.start({{ element, trigger, props, watch, upload, root, settings: {settings} }}),
  () => (element.textContent = "This part of the page did not load. Reload to try again."),
);
"""


class Frontend:
    """The files in `app/tabs/<tab>/`, or the page's own beside those folders.

    Stylesheets need no call: the page has all of `STYLESHEETS`.
    """

    def __init__(self, tab: str = ".") -> None:
        self.tab = tab
        self.templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(TABS / tab / "templates"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
        )

    def render(self, template: str, /, **values: object) -> str:
        return self.templates.get_template(template).render(values)

    def component(self, value: str = "", *, entry: str | None = None, settings: object = None, **html: Any) -> gr.HTML:
        """A part of the page that shows `value`, free of Gradio's styles for prose. `html` goes to `gr.HTML`.

        Once it is drawn, the module `static/<entry>` is loaded and its `start` is called: see `_LOADER`.
        `settings` reaches it as JSON, and any visitor can read it.
        """
        module = json.dumps(f"{_MODULES_PATH}/{self.tab}/static/{entry}")
        script = _LOADER.format(module=module, settings=json.dumps(settings)) if entry else None
        return gr.HTML(value, js_on_load=script, apply_default_css=False, **html)


def module_routes() -> list[Mount]:
    """Addresses mirror the folders, so that modules import each other by relative path."""
    return [
        Mount(f"{_MODULES_PATH}/{folder.relative_to(TABS).as_posix()}", StaticFiles(directory=folder))
        for folder in STATIC_FOLDERS
    ]
