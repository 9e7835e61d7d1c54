"""The bundled adapters on the real models."""

import pytest
from PIL import Image, ImageEnhance

import assets
from engine.engine import Engine
from engine.photos.decode import decode
from engine.photos.report.gallery import arrange
from train.scorer.dataset import in_split, read_examples
from train.scorer.metrics import mean_accuracy, task_scores


@pytest.fixture(scope="module")
def engine():
    return Engine()


def score(engine, paths, model=None):
    return list(engine.score([(path.name, path) for path in paths], model))


def test_our_renders_are_recognised(engine):
    names = ["bathroom", "bedroom", "kitchen", "living-room"]
    photos = score(engine, [assets.EXAMPLE_PHOTOS / f"{name}.webp" for name in names])
    assert [photo.labels.sub for photo in photos] == ["bathroom", "bedroom", "kitchen", "living_room"]
    assert "bed" in photos[1].labels.components
    assert not arrange(photos).left_out


def test_a_photo_scores_the_same_however_it_was_saved(engine, tmp_path):
    clean, exif = decode(assets.EXAMPLE_PHOTOS / "bedroom.webp"), Image.Exif()
    exif[0x0112] = 6
    clean.save(tmp_path / "clean.png")
    clean.rotate(90, expand=True).save(tmp_path / "turned.JPG", quality=95, exif=exif)
    clean.save(tmp_path / "heic.jpg", "HEIF", quality=90)
    clean.convert("CMYK").save(tmp_path / "print.tif")
    ImageEnhance.Brightness(clean.crop((12, 8, clean.width, clean.height))).enhance(1.1).save(tmp_path / "edit.png")
    photos = score(
        engine, [tmp_path / name for name in ("clean.png", "turned.JPG", "heic.jpg", "print.tif", "edit.png")]
    )
    sure = [task for task, chance in photos[0].confidence.items() if chance > 0.7]
    assert len(sure) >= 3
    assert all(photo.labels[task] == photos[0].labels[task] for photo in photos for task in sure)
    assert len(arrange(photos).ordered) == 1


@pytest.mark.shared
def test_real_photos(engine, shared):
    examples = in_split(read_examples(shared / "photos"), "val")[:32]
    photos = score(engine, [example.path for example in examples])
    scores = task_scores([photo.labels.to_json() for photo in photos], [example.labels for example in examples])
    assert scores["main"].accuracy > 90
    assert mean_accuracy(scores) > 65


def test_the_vlm_sees_what_each_room_is(engine):
    photos = score(engine, [assets.EXAMPLE_PHOTOS / f"{name}.webp" for name in ("bathroom", "kitchen")], "vlm")
    assert [photo.labels.sub for photo in photos] == ["bathroom", "kitchen"]
    assert all(photo.answer.appeal and photo.labels.flaws is None for photo in photos)
