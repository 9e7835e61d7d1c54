"""Sets of vectors of unequal sizes, without padding: the views of homes, or the sentences of texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

# Enough rows for a fast matrix product, and few enough that its result stays in the processor's cache.
BAGS_PER_PASS = 32


@dataclass(frozen=True)
class Bags:
    """Bag `i` is the next `sizes[i]` of `rows`, which is (sum of sizes, width). A bag can be empty."""

    rows: Tensor
    sizes: Tensor

    @classmethod
    def of(cls, bags: Sequence[Tensor]) -> "Bags":
        return cls(torch.cat(list(bags)).float(), torch.tensor([len(bag) for bag in bags]))

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def width(self) -> int:
        return self.rows.shape[1]

    @cached_property
    def starts(self) -> Tensor:
        return self.sizes.cumsum(0) - self.sizes

    @cached_property
    def owners(self) -> Tensor:
        """The bag of each row."""
        return torch.repeat_interleave(self.sizes)

    def row_numbers(self, bags: Tensor) -> Tensor:
        """Where the rows of `bags` are, in that order."""
        sizes = self.sizes[bags]
        shifts = (self.starts[bags] - (sizes.cumsum(0) - sizes)).repeat_interleave(sizes)
        return shifts + torch.arange(len(shifts), device=shifts.device)

    def take(self, bags: Tensor) -> "Bags":
        return Bags(self.rows[self.row_numbers(bags)], self.sizes[bags])

    def chunks(self, size: int) -> Iterator["Bags"]:
        groups = self.sizes.split(size)
        return map(Bags, self.rows.split([int(sizes.sum()) for sizes in groups]), groups)

    def unbind(self) -> tuple[Tensor, ...]:
        return self.rows.split(self.sizes.tolist())

    def to(self, device: torch.device) -> "Bags":
        return Bags(self.rows.to(device), self.sizes.to(device))

    def mean(self) -> Tensor:
        """(bags, width); zeros for an empty bag."""
        sums = self.rows.new_zeros(len(self), self.width).index_add(0, self.owners, self.rows)
        return sums / self.sizes.clamp(min=1)[:, None]

    def best_matches(self, probes: Tensor) -> Tensor:
        """(bags, probes): the highest dot product of each probe with a row of each bag; zeros for an empty bag.

        The products are taken in the precision of `probes`.
        """
        best = self.rows.new_zeros(len(self), len(probes))
        for chunk, results in zip(self.chunks(BAGS_PER_PASS), best.split(BAGS_PER_PASS), strict=True):
            products = Bags(chunk.rows.to(probes.dtype) @ probes.T, chunk.sizes)
            for bag, result in zip(products.unbind(), results, strict=True):
                if len(bag):
                    result.copy_(bag.amax(0))
        return best
