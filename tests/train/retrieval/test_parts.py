import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from engine.homes.facts import Item
from engine.retrievers.bags import Bags
from engine.retrievers.networks import Convolutional
from engine.retrievers.terms import THING, Vocabulary, terms
from train.retrieval.exemplars import RIDGE, kernel_ridge
from train.retrieval.looks import phrases
from train.retrieval.metrics import Ranks
from train.retrieval.paper import tagging_weight, triplet_loss
from train.splits import draw_splits


def test_ranks_go_both_ways():
    ranks = Ranks.of(np.array([[5, 9, 8], [1, 7, 2], [0, 3, 4.0]]))
    assert ranks.text_to_home.tolist() == [3, 1, 1]
    assert ranks.home_to_text.tolist() == [1, 2, 2]
    assert ranks.rsum == pytest.approx(200 / 3 + 100 / 3 + 400)


@pytest.mark.parametrize("value", [0.5, np.nan])
def test_ties_and_nans_count_against_us(value):
    metrics = Ranks.of(np.full((11, 11), value)).metrics()
    assert (metrics["rsum"], metrics["text_to_home_median_rank"]) == (0, 11)


def test_triplet_loss_sums_the_hinges_of_both_directions():
    assert triplet_loss(torch.eye(3)) == 0
    # Text 0 is 0.15 short of the margin against home 1, and home 1 is 0.55 short against text 0.
    assert triplet_loss(torch.tensor([[0.9, 0.8], [0.0, 0.5]])) == pytest.approx((0.15 + 0.55) / 2)


def test_the_tagging_loss_fades_after_epoch_21():
    assert [tagging_weight(epoch) for epoch in (1, 21, 22, 23)] == pytest.approx([1 / 3, 1 / 3, 2 / 9, 4 / 27])


@given(st.lists(st.integers(0, 5), min_size=1, max_size=70))
def test_bags_agree_with_a_loop(sizes):
    parts, probes = [torch.randn(size, 4) for size in sizes], torch.randn(3, 4)
    bags = Bags.of(parts)
    for part, mean, best in zip(parts, bags.mean(), bags.best_matches(probes), strict=True):
        torch.testing.assert_close(mean, part.mean(0) if len(part) else torch.zeros(4))
        torch.testing.assert_close(best, (part @ probes.T).amax(0) if len(part) else torch.zeros(3))
    assert bags.take(torch.arange(len(sizes)).flip(0)).rows.equal(torch.cat(parts[::-1]))


def test_one_convolution_over_all_homes_equals_one_per_home():
    network, homes = Convolutional(8, 8), [torch.randn(size, 8) for size in (1, 7, 2)]
    for home, convolved in zip(homes, network.convolve(Bags.of(homes)).unbind(), strict=True):
        torch.testing.assert_close(convolved, network.convolution(home.T).T.relu())


def test_left_out_predictions_equal_a_fit_without_the_example():
    features, targets = torch.randn(9, 5), torch.randn(9, 2)
    kernel = features @ features.T
    weights = torch.linalg.solve(kernel[1:, 1:] + RIDGE * torch.eye(8), targets[1:])
    torch.testing.assert_close(kernel_ridge(kernel, targets)[1][0], kernel[0, 1:] @ weights, atol=1e-3, rtol=1e-3)


def test_a_piece_is_one_term_however_the_sentence_opens():
    texts = ["Also, it includes two stool with Nordic style .", "Regarding the bedroom, it has ONE Stool, Nordic"]
    assert [terms(text)["[stool nordic]"] for text in texts] == [THING, THING]


@given(st.lists(st.one_of(st.text(max_size=8), st.sampled_from(["sofa", "a", "green", "."]))).map(" ".join))
def test_any_text_is_a_unit_bag_or_an_empty_one(text):
    vocabulary = Vocabulary({"sofa": 1.5, "green sofa": 3.0})
    assert vocabulary.bags([text]).to_dense().norm() == pytest.approx(1 if "sofa" in terms(text) else 0)


def test_a_piece_goes_by_its_own_name_and_by_its_kind():
    found = set(phrases(Item("Loveseat Sofa", style="Others", material="Leather", colour="green")))
    assert {"sofa", "green loveseat", "leather sofa", "green leather sofa"} <= found
    assert not any("others" in phrase.lower() for phrase in found)


def test_splits_depend_on_the_ids_and_not_on_their_order():
    ids = [f"home-{number}" for number in range(100)]
    splits = draw_splits(ids)
    assert draw_splits(ids[::-1]) == splits[::-1]
    assert [splits.count(split) for split in ("train", "val", "test")] == [70, 15, 15]
