"""Search over one catalogue. Safe to share between threads."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from engine.catalog.store import Catalog
from engine.models import defaults
from engine.search import notices
from engine.search.budget import Budget
from engine.search.embedding import Embedding
from engine.search.evidence import cover, explain
from engine.search.judge import Judge, Verdicts, area_of
from engine.search.ranking import Standing, best
from engine.search.results import Finding, Hit, Results
from engine.storage.errors import RoomlensError
from engine.wishes.lexicon import Choice
from engine.wishes.parser import parse
from engine.wishes.wish import SORTS, Verdict, Wish

if TYPE_CHECKING:  # torch takes seconds to import, and inventories need none of it
    from engine.models.backbone import Backbone
    from engine.retrievers.retriever import Retriever
    from engine.search.pictures import Pictures, Query

MAX_CHARACTERS = 40_000
MAX_WISHES = 500
MAX_SYNONYMS = 8  # each costs a pass of the text encoder
SHORTLIST = 150  # homes whose views are matched one by one
# In standard deviations of the picture score: what fitting every closer reading of the wishes is worth.
READINGS_WEIGHT, READINGS_WEIGHT_BESIDE_LOOKS = 40.0, 2.0
OWN_DESCRIPTION_WEIGHT = 200.0
# Among equals, a well-listed home first: its verdicts rest on more.
LISTED_WEIGHT, WELL_LISTED = 0.01, 25


class Searcher:
    """`backbone` is called when the text encoder is first needed, which many searches never do."""

    def __init__(
        self, catalog: Catalog, backbone: Callable[[], "Backbone"], retriever: "Retriever | None" = None
    ) -> None:
        self.catalog = catalog
        self.embedding = Embedding(backbone)
        self._backbone = backbone
        self._retriever = retriever if catalog.home_vectors is not None else None
        self._judge = Judge(catalog.homes)
        self._has_pictures = len(catalog.features) > 0
        self._prior = LISTED_WEIGHT * np.minimum(self._judge.inventory.piece_counts / WELL_LISTED, 1, dtype=np.float32)
        self._described = defaultdict(list)
        for position, home in enumerate(catalog.homes):
            self._described[home.description.strip()].append(position)

    @property
    def trained(self) -> bool:
        """False where pictures are matched zero-shot."""
        return self._retriever is not None

    def search(
        self,
        text: str,
        top: int = 10,
        offset: int = 0,
        dropped: Collection[int] = (),
        must: Collection[int] = (),
        only: Collection[str] = (),
        sort: str | None = None,
        gone: Callable[[], bool] | None = None,
    ) -> Results:
        """`dropped` and `must` hold `Wish.index`es. `only` ranks just those homes, even if they miss a must-have."""
        understood, synonyms, hint = self._understand(text)
        wishes = [
            replace(wish, must=wish.must or wish.index in must) for wish in understood if wish.index not in dropped
        ]
        sort = sort if sort in SORTS else None
        Budget(gone).check_client()
        if not wishes and not (sort and not text.strip()):
            return Results(text, notice=hint or notices.ALL_REMOVED)
        judged = self._judge.wishes(wishes)
        standing = Standing.of(judged)
        looks = [wish.kind == "look" for wish in wishes]
        soft = judged.closeness * (READINGS_WEIGHT_BESIDE_LOOKS if any(looks) else READINGS_WEIGHT)
        soft[self._described.get(text.strip(), [])] += OWN_DESCRIPTION_WEIGHT
        allowed = self._among(only) if only else standing.allowed
        if wishes and not only and not self._has_pictures and all(looks):
            allowed = allowed & standing.full
        shown = [wish for wish in wishes if self._needs_pictures(wish)]
        encoded = [wish for wish in shown if wish.kind == "look"] if self._words_suffice(standing) else shown
        vectors = {wish: self.embedding.phrase(wish.picture) for wish in encoded}
        query = self._pictures.query_for(shown, vectors, self._retriever) if shown else None
        if sort:
            homes = self.catalog.homes
            figures = [home.listing.price if sort in ("cheapest", "dearest") else area_of(home) for home in homes]
            keys = np.array(figures, dtype=float) * (1 if sort in ("cheapest", "smallest") else -1)
            soft, query = -keys.argsort(kind="stable").argsort().astype(float), None
        hits = []
        for position, score in self._page(standing, soft, allowed, query, top, offset):
            home = self.catalog.homes[position]
            nearest = dict(zip(encoded, self._pictures.best_views(position, query), strict=False)) if query else {}
            findings = tuple(self._findings(position, judged, nearest))
            hits.append(Hit(home, score, findings, cover(home, findings), bool(standing.full[position])))
        full, total = int((standing.full & allowed).sum()), int(allowed.sum())
        notice = notices.notice(wishes, full, total, self._has_pictures, synonyms)
        unchecked = tuple(wish for wish in wishes if wish.kind == "look")
        notice = notice if wishes else ""
        return Results(text, tuple(wishes), tuple(hits), full, total, notice, unchecked=unchecked, sort=sort)

    def like_picture(self, image: Image.Image, top: int = 10, offset: int = 0) -> Results:
        if not self._has_pictures:
            raise RoomlensError("This catalogue has no pictures to compare yours with.")
        query = self._pictures.query_like(self._backbone().encode_images([image]))
        return self._like([], query, self._pictures.present, top, offset)

    def like_home(self, home_id: str, top: int = 10, offset: int = 0) -> Results:
        """By its pictures, or by its description if it has none."""
        home, others = self.catalog.home(home_id), ~self._among([home_id])
        views = self.catalog.features_of(self.catalog.positions[home_id]).astype(np.float32)
        if len(views):
            return self._like([], self._pictures.query_like(views), others & self._pictures.present, top, offset)
        wishes = [replace(wish, must=False) for wish in parse(home.description, self._judge.lexicon)[:MAX_WISHES]]
        return self._like(wishes, None, others, top, offset)

    @cached_property
    def _pictures(self) -> "Pictures":
        from engine.search.pictures import Pictures

        return Pictures(self.catalog)

    def _among(self, home_ids: Collection[str]) -> np.ndarray:
        chosen = np.zeros(len(self.catalog.homes), dtype=bool)
        chosen[[self.catalog.positions[self.catalog.home(home_id).id] for home_id in home_ids]] = True
        return chosen

    def _understand(self, text: str) -> tuple[list[Wish], dict[str, str], str]:
        """The wishes, the rare words that were taken for furniture, and a hint if there are no wishes."""
        if len(text) > MAX_CHARACTERS:
            raise RoomlensError(f"The wish has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
        lexicon = self._judge.lexicon
        if lexicon.is_foreign(text):
            return [], {}, notices.NOT_ENGLISH
        guessed: dict[str, Choice | None] = {}

        def guess(word: str) -> Choice | None:
            if word not in guessed and len(guessed) < MAX_SYNONYMS:
                guessed[word] = self.embedding.synonym(word)
            return guessed.get(word)

        wishes = parse(text, lexicon, guess if self.catalog.backbone in (None, defaults.BACKBONE) else None)
        if (count := sum(len(wish.options) for wish in wishes)) > MAX_WISHES:
            raise RoomlensError(f"The text holds {count:,} wishes, and the limit is {MAX_WISHES}.")
        if not wishes:
            return [], {}, notices.NO_WISH
        if all(wish.kind == "look" and not lexicon.is_english(wish.picture) for wish in wishes):
            return [], {}, notices.NOT_ENGLISH
        return wishes, {word: meaning.name for word, meaning in guessed.items() if meaning}, ""

    def _needs_pictures(self, wish: Wish) -> bool:
        """Facts settle rooms and absences, where every home has facts."""
        telling = wish.kind == "look" or (wish.kind == "furniture" and wish.wanted) or bool(self._judge.claims)
        return self._has_pictures and telling and bool(wish.picture)

    def _words_suffice(self, standing: Standing) -> bool:
        """Where facts have found the matches, a retriever that reads words can order them with no text encoder."""
        reads_words = self._retriever is not None and self._retriever.method == "exemplars"
        return reads_words and not self._judge.claims and bool(standing.full.any())

    def _page(
        self, standing: Standing, soft: np.ndarray, allowed: np.ndarray, query: "Query | None", top: int, offset: int
    ) -> list[tuple[int, float]]:
        """Positions and scores."""
        if top < 0 or offset < 0:
            raise RoomlensError("The number of results and the offset cannot be negative.")
        positions = standing.contenders(allowed, max(SHORTLIST, offset + top))
        soft = (soft + self._prior + (self._pictures.overall(query) if query else 0))[positions]
        leaders = best(standing.scores(soft, positions), max(SHORTLIST, offset + top))
        positions, soft = positions[leaders], soft[leaders]
        if query and len(query.vectors) and len(positions):
            soft[:SHORTLIST] += self._pictures.closer(positions[:SHORTLIST], query)
        scores = standing.scores(soft, positions)
        return [(int(positions[at]), float(scores[at])) for at in best(scores, offset + top)[offset:]]

    def _like(
        self, wishes: Sequence[Wish], query: "Query | None", allowed: np.ndarray, top: int, offset: int
    ) -> Results:
        judged = self._judge.wishes(wishes)
        hits = []
        for position, score in self._page(Standing.of(judged), judged.closeness, allowed, query, top, offset):
            view = self._pictures.best_views(position, query)[0] if query else None
            hits.append(Hit(self.catalog.homes[position], score, view=view))
        return Results("", hits=tuple(hits), total=int(allowed.sum()))

    def _findings(self, position: int, judged: Verdicts, nearest: dict[Wish, int]) -> Iterator[Finding]:
        """`nearest` has the view most like each wish, which stands in where nothing is known."""
        for wish, option, verdict in judged.of_home(position):
            note, view = explain(self.catalog.homes[position], self._judge.claims.get(position, []), option, verdict)
            if view is None and verdict is Verdict.UNKNOWN and wish.wanted:
                view = nearest.get(wish)
            yield Finding(wish, verdict, note, view)
