from huggingface_hub import get_session

from engine.models import defaults
from engine.models.hub import model_folder


def test_a_cached_model_is_found_without_asking_the_hub(monkeypatch):
    folder, requests = model_folder(defaults.GEOMETRY), []
    monkeypatch.setitem(get_session().event_hooks, "request", [requests.append])
    assert model_folder(defaults.GEOMETRY) == folder
    assert not requests
