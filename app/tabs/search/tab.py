"""The Search tab: a wish, a photo or a link in; ranked homes out."""

from app.tabs.search.address import MOST_COMPARED, Address
from app.tabs.search.files import PATH
from app.tabs.search.routes import SearchRoutes
from app.tabs.search.screens import FRONTEND, Screens
from app.tabs.viewer import viewer
from engine.engine import Engine
from engine.photos.decode import MAX_BYTES

# Runs in the browser, and gives the 3D view the model that the screen names.
MODEL_OF_SCREEN = """() => {
  const url = document.querySelector("#screen [data-model]")?.dataset.model;
  return url ? { path: url, url: new URL(url, document.baseURI).href, meta: { _type: "gradio.FileData" } } : null;
}"""


class SearchTab:
    """Pass `route` to Gradio as `launch(app_kwargs={"routes": [route]})`."""

    def __init__(self, engine: Engine) -> None:
        self._catalog = engine.catalog
        self.route = SearchRoutes(Screens(engine)).mount()

    def build(self) -> None:
        settings = {
            "path": PATH,
            "addressKeys": list(Address.model_fields),
            "collection": self._catalog.collection,
            "mostCompared": MOST_COMPARED,
            "photoBytes": MAX_BYTES,
        }
        frame = FRONTEND.render("tab.html", has_pictures=self._catalog.backbone is not None)
        tab = FRONTEND.component(frame, entry="search.js", settings=settings, elem_id="search")
        tab.select(None, None, viewer("solid"), js=MODEL_OF_SCREEN)
