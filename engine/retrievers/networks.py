"""The encoders of FArMARe (Abdari, Falcon and Serra, 2023) and of its baselines. Scores are cosines."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from engine.retrievers.bags import Bags

WIDTH = 256
CHANNELS = 512
KERNEL = 5


class Network(nn.Module):
    """`settings` are the constructor's arguments, which are stored beside the weights."""

    def __init__(self, **settings: object) -> None:
        super().__init__()
        self.settings = settings

    def export(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        return self.settings, self.state_dict()

    @classmethod
    def restore(cls, settings: Mapping[str, Any], arrays: Mapping[str, Tensor]) -> Self:
        network = cls(**settings).float()
        network.load_state_dict(arrays)
        return network.eval()


class NoLearning(Network):
    """NLB: the mean view against the mean sentence."""

    def homes(self, views: Bags) -> Tensor:
        return normalize(views.mean())

    def queries(self, texts: Sequence[str], sentences: Bags) -> Tensor:
        return normalize(sentences.mean())


class Recurrent(Network):
    """The text side of every learnt method: the mean of a bidirectional GRU's two final states."""

    def __init__(self, view_width: int, text_width: int) -> None:
        super().__init__(view_width=view_width, text_width=text_width)
        self.gru = nn.GRU(text_width, WIDTH, bidirectional=True)

    def homes(self, views: Bags) -> Tensor:
        raise NotImplementedError

    def queries(self, texts: Sequence[str], sentences: Bags) -> Tensor:
        # A GRU needs at least one step.
        sequences = [rows if len(rows) else rows.new_zeros(1, self.gru.input_size) for rows in sentences.unbind()]
        _, final_states = self.gru(nn.utils.rnn.pack_sequence(sequences, enforce_sorted=False))
        return normalize(final_states.mean(0))


class Averaging(Recurrent):
    """AFN: an MLP on the mean view."""

    def __init__(self, view_width: int, text_width: int) -> None:
        super().__init__(view_width, text_width)
        self.mlp = nn.Sequential(
            *(nn.Linear(view_width, 1024), nn.ReLU(), nn.Dropout(0.2), nn.BatchNorm1d(1024)),
            *(nn.Linear(1024, 512), nn.ReLU(), nn.Dropout(0.1), nn.BatchNorm1d(512)),
            nn.Linear(512, WIDTH),
        )

    def homes(self, views: Bags) -> Tensor:
        return normalize(self.mlp(views.mean()))


class Convolutional(Recurrent):
    """CNV, and FArMARe once trained: a convolution along the views, their mean, and a linear layer."""

    def __init__(self, view_width: int, text_width: int) -> None:
        super().__init__(view_width, text_width)
        self.convolution = nn.Conv1d(view_width, CHANNELS, KERNEL, padding=KERNEL // 2)
        self.linear = nn.Linear(CHANNELS, WIDTH)

    def homes(self, views: Bags) -> Tensor:
        return self.pool(self.convolve(views))

    def convolve(self, views: Bags) -> Bags:
        # All homes form one sequence, with just enough zeros between them that none sees its neighbour.
        gap = KERNEL // 2
        places = torch.arange(len(views.rows), device=views.rows.device) + gap * views.owners
        sequence = views.rows.new_zeros(len(views.rows) + gap * len(views), views.width)
        sequence[places] = views.rows
        return Bags(self.convolution(sequence.T).T[places].relu(), views.sizes)

    def pool(self, convolved: Bags) -> Tensor:
        return normalize(self.linear(convolved.mean()))
