"""The slow step for one home: its pictures and their features. It runs here, or on a Ray worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

import numpy as np
from PIL import Image

from engine.homes.home import Home
from engine.indexing.originals import Original, PhotoFolder, Recipe
from engine.photos.answer import Answer
from engine.scenes.render.renderer import Renderer
from engine.search.descriptions.reader import Entail
from engine.storage.errors import RoomlensError, SetupError
from engine.storage.files import digest

if TYPE_CHECKING:
    from engine.models.backbone import Backbone
    from engine.photos.models.scorer import Scorer

Indexed = tuple[Home, np.ndarray]  # with a row of features for each view


class Models(Protocol):
    """What indexing may need. Each loads on first use, so a run that finds nothing changed loads none."""

    @property
    def renderer(self) -> Renderer: ...

    @property
    def scorer_name(self) -> str: ...

    def scorer(self) -> "Scorer": ...

    def score_pictures(self, pictures: Sequence[Image.Image]) -> list[Answer]: ...

    def backbone(self, name: str) -> "Backbone": ...

    def entailment(self) -> Entail: ...


@dataclass(frozen=True)
class Job:
    """`done` has the revisions of this home that the catalogue has. Unless `may_build`, the revision is all we ask."""

    original: Original
    recipe: Recipe
    done: frozenset[str]
    may_build: bool


@dataclass(frozen=True)
class Outcome:
    """With neither `indexed` nor `error`, nothing was built."""

    revision: str = ""
    indexed: Indexed | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    error: str | None = None


def build(models: Models, job: Job) -> Outcome:
    original, recipe = job.original, job.recipe
    try:
        if isinstance(original, PhotoFolder):
            revision = digest(original.id, original.fingerprint(models.scorer_name), repr(recipe))
        else:
            revision = digest(original.id, original.fingerprint(), repr(recipe))
        if revision in job.done or not job.may_build:
            return Outcome(revision)
        backbone = models.backbone(recipe.backbone)
        if isinstance(original, PhotoFolder):
            draft = original.draft(models.score_pictures, recipe)
        else:
            draft = original.draft(models.renderer, recipe)
    except SetupError:
        raise
    except (RoomlensError, OSError) as error:
        return Outcome(error=str(error))
    except Exception as error:  # one odd scene in thousands must not end a run of hours
        return Outcome(error=f"{type(error).__name__}: {error}")
    is_encoded = draft.embeddings and models.scorer().manifest.backbone == recipe.backbone
    features = np.array(draft.embeddings if is_encoded else backbone.encode_images(draft.pictures), np.float16)
    other_files = tuple(sorted(draft.files.keys() - set(draft.home.files)))
    home = replace(draft.home, revision=revision, other_files=other_files)
    return Outcome(revision, (home, features), draft.files, draft.warnings)
