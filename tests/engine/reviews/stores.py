"""Small real stores to test against."""

from PIL import ExifTags, Image

from engine.photos.answer import Answer
from engine.photos.results import ScoredPhoto
from engine.reviews.answers import answers_of, labels_of, tasks_asked
from engine.reviews.intake import add_scored
from tests import pictures

BEDROOM, EXTERIOR, POOL, IRRELEVANT = map(
    answers_of, (pictures.BEDROOM, pictures.EXTERIOR, pictures.POOL, pictures.IRRELEVANT)
)
MODEL = "old@1"


def draw(path, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    pictures.room(seed, (96, 72)).save(path)
    return path


def tagged(path, seed, camera):
    """As `draw`, but for the camera's name in its EXIF."""
    exif = Image.Exif()
    exif[ExifTags.Base.Make] = camera
    pictures.room(seed, (96, 72)).save(path, exif=exif)
    return path


def scored(path, answers, confidence=0.9, name=None):
    confidences = dict.fromkeys(tasks_asked(answers), 0.95) | {tasks_asked(answers)[-1]: confidence}
    return ScoredPhoto(name or path.name, path, Answer(labels_of(answers), confidences))


def add_photos(store, predictions, first=0, model=MODEL):
    """One photo for each of the model's answers, least confident first. Returns their ids."""
    results = [
        scored(draw(store.root.parent / "originals" / f"{seed}.jpg", seed), answers, 0.2 + seed / 1000)
        for seed, answers in enumerate(predictions, first)
    ]
    return add_scored(store, results, model)
