import pytest

from engine.storage.errors import RoomlensError
from engine.storage.outputs import OutputFolder


def test_our_files_are_replaced_and_our_leftovers_removed(tmp_path):
    OutputFolder(tmp_path).write({"views/1.webp": b"a", "views/2.webp": b"b"})
    (tmp_path / "views/3.webp").write_text("mine")
    again = OutputFolder(tmp_path)
    again.write({"views/1.webp": b"c"})
    again.remove_others(["views/1.webp"], "views/*")
    assert {path.name: path.read_text() for path in tmp_path.glob("views/*")} == {"1.webp": "c", "3.webp": "mine"}


@pytest.mark.parametrize("was_ours", [False, True])
def test_a_file_that_the_user_made_or_edited_stops_every_write(tmp_path, was_ours):
    if was_ours:
        OutputFolder(tmp_path).write({"home.glb": b"ours"})
    (tmp_path / "home.glb").write_text("mine")
    with pytest.raises(RoomlensError, match=r"home\.glb would be overwritten"):
        OutputFolder(tmp_path).write({"plan.webp": b"new", "home.glb": b"new"})
    assert (tmp_path / "home.glb").read_text() == "mine" and not (tmp_path / "plan.webp").exists()


def test_a_file_is_adopted_once_so_that_a_later_edit_is_safe(tmp_path):
    (tmp_path / "labels.csv").write_text("from an older version")
    OutputFolder(tmp_path).adopt(["labels.csv"])
    OutputFolder(tmp_path).write({"labels.csv": b"new"})
    (tmp_path / "labels.csv").write_text("edited")
    folder = OutputFolder(tmp_path)
    folder.adopt(["labels.csv"])
    with pytest.raises(RoomlensError):
        folder.check(["labels.csv"])
