"""The commands that train or tag refuse, before any slow work, to replace a file of the user's."""

import pytest

from app.cli import detector, retriever
from engine.storage.errors import RoomlensError
from tests.train.retrieval.toy import write_catalog

COMMANDS = {
    "retriever.json": lambda folder: retriever.train(folder, folder),
    "retriever.safetensors": lambda folder: retriever.train(folder, folder),
    "scores.npy": lambda folder: retriever.evaluate(folder, folder, folder / "scores.npy"),
    "detector.pt": lambda folder: detector.train(folder, folder),
    "tags.json": lambda folder: detector.tag(folder, folder),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_users_file_stays(tmp_path, name):
    write_catalog(tmp_path, "any", homes=2)
    (tmp_path / name).write_text('{"mine": true}')
    with pytest.raises(RoomlensError, match="would be overwritten"):
        COMMANDS[name](tmp_path)
    assert (tmp_path / name).read_text() == '{"mine": true}'
