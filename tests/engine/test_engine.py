import pickle

import pytest

import assets
from engine.engine import Engine, Settings
from engine.indexing.cluster import spread
from engine.storage.errors import RoomlensError


def test_a_worker_finds_a_bundled_scorer_in_its_own_installation(monkeypatch, tmp_path):
    sent = pickle.dumps(Engine(Settings(catalog=tmp_path)))
    monkeypatch.setitem(assets.SCORERS, "quick", tmp_path / "elsewhere")
    assert pickle.loads(sent).settings.adapter == tmp_path / "elsewhere"
    assert pickle.loads(pickle.dumps(Engine(Settings(adapter=tmp_path)))).settings.adapter == tmp_path


def test_ones_own_adapter_is_offered_first_and_the_bundled_ones_after_it(tmp_path):
    assert list(Engine().scorers) == list(assets.SCORERS)
    assert list(Engine(Settings(adapter=tmp_path)).scorers) == ["custom", *assets.SCORERS]


def test_no_ray_head_is_ever_started(monkeypatch):
    monkeypatch.setattr("engine.indexing.cluster._on_ray", lambda *_: pytest.fail("it went on to Ray"))
    with pytest.raises(RoomlensError, match="only joins a cluster"):
        spread(print, [], None, "local")
