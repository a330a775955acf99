"""Theorems 1 and 2 of the BALAF paper, against an enumeration of every world and every policy."""

from itertools import islice, product
from math import e, prod

import numpy as np
import pytest

from balaf_gui.core.events import ABSTAIN
from balaf_gui.learners.balaf_average import expected_gain
from balaf_gui.learners.balaf_worst import likeliest_reply
from balaf_gui.models.hard_priors import harder, random_prior
from balaf_gui.models.policies import ExactPosterior, Objective, greedy, optimal, ratio


def problem(seed, items):
    """Weights of very different sizes, and rates of exactly 0 and 1 among the others."""
    draw = np.random.default_rng(seed)
    labellings, rates = draw.integers(2, 9), draw.integers(1, 5)
    return ExactPosterior(
        draw.integers(0, 2, (labellings, items)),
        draw.lognormal(0, 1.5, labellings),
        draw.normal(draw.choice([-0.7, 0.1]), 0.5, (rates, items)).clip(0, 1),
        draw.lognormal(0, 1.5, rates),
    )


def worlds(prior):
    """Each labelling, rates and pattern of ⊥ that can be: its chance, its replies, f and r."""
    found = []
    for (f, p), (r, q), pattern in product(
        zip(prior.labellings.tolist(), prior.label_weights, strict=True),
        zip(prior.rates.tolist(), prior.rate_weights, strict=True),
        product((False, True), repeat=prior.items),
    ):
        chance = p * q * prod(rate if k else 1 - rate for rate, k in zip(r, pattern, strict=True))
        replies = [ABSTAIN if k else label for label, k in zip(f, pattern, strict=True)]
        found += [(chance, replies, f, r)] if chance else []
    total = sum(world[0] for world in found)
    return [(chance / total, *rest) for chance, *rest in found]


def every_policy(alive, unasked, budget):
    """For each policy, the chances of its leaves."""
    if not budget:
        yield [sum(world[0] for world in alive)]
        return
    for item in unasked:
        parts = [[w for w in alive if w[1][item] == reply] for reply in (0, 1, ABSTAIN)]
        below = (every_policy(part, unasked - {item}, budget - 1) for part in parts if part)
        for choice in product(*below):
            yield [chance for leaves in choice for chance in leaves]


def agreeing(alive, path):
    return [world for world in alive if all(world[1][item] == reply for item, reply in path)]


def played(tree, alive, case):
    """Eq. 5 or Eq. 7, by following the tree in each world."""
    paths = []
    for _, replies, *_ in alive:
        node = tree
        while node.branches:
            (node,) = (b for b in node.branches if b.path[-1] == (node.item, replies[node.item]))
        paths.append(node.path)
    utility = {path: 1 - sum(world[0] for world in agreeing(alive, path)) for path in set(paths)}
    if case is Objective.WORST:
        return min(utility.values())
    return sum(world[0] * utility[path] for world, path in zip(alive, paths, strict=True))


@pytest.mark.parametrize(("items", "budget", "seeds"), [(5, 2, 25), (4, 3, 3), (3, 3, 5)])
def test_the_optimum_is_the_best_of_every_policy(items, budget, seeds):
    for seed in range(seeds):
        prior = problem(seed, items)
        alive = worlds(prior)
        policies = list(every_policy(alive, set(range(items)), budget))
        best = {
            Objective.AVERAGE: max(sum(p * (1 - p) for p in leaves) for leaves in policies),
            Objective.WORST: max(1 - max(leaves) for leaves in policies),
        }
        for case in Objective:
            ours, tree = greedy(prior, budget, case), optimal(prior, budget, case)
            assert max(len(leaf.path) for leaf in tree.leaves()) <= budget
            assert (tree.utility(case), played(tree, alive, case)) == pytest.approx(
                [best[case]] * 2
            )
            assert ratio(prior, budget, case) == pytest.approx(
                played(ours, alive, case) / best[case]
            )


@pytest.mark.parametrize("case", Objective)
def test_greedy_asks_what_the_learners_criteria_would_on_the_exact_posterior(case):
    for seed in range(15):
        prior = problem(seed, 4)
        alive, nodes = worlds(prior), [greedy(prior, 3, case)]
        for node in nodes:
            nodes += [branch for branch in node.branches if branch.branches]
            chances, _, labellings, rates = zip(*agreeing(alive, node.path), strict=True)
            p, r = (np.average(each, axis=0, weights=chances) for each in (labellings, rates))
            p = np.column_stack([1 - p, p])
            scores = expected_gain(p, r) if case is Objective.AVERAGE else -likeliest_reply(p, r)
            others = np.delete(scores, [item for item, _ in node.path])
            assert scores[node.item] == pytest.approx(others.max())
            assert node.chance == pytest.approx(sum(chances))


@pytest.mark.parametrize("case", Objective)
def test_the_theorem_holds_on_random_problems(case):
    found = [ratio(problem(seed, 4 + seed % 3), 2 + seed % 2, case) for seed in range(400)]
    assert 1 - 1 / e < min(found) < 0.97
    assert max(found) == pytest.approx(1)


@pytest.mark.parametrize("case", Objective)
@pytest.mark.slow
def test_a_search_finds_a_hard_problem_and_the_theorem_still_holds(case):
    found = list(islice(harder(random_prior(4, 5, 1, 0), 2, case, 0), 2000))
    ratios = [each for _, each in found]
    assert ratios == sorted(ratios, reverse=True)
    assert 1 - 1 / e < ratio(found[-1][0], 2, case) == ratios[-1] < 0.87


def test_greed_gets_three_quarters_on_the_textbook_case_of_maximum_coverage():
    labellings = np.array([[0, 0, 0], [1, 1, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1]])
    prior = ExactPosterior(labellings, np.array([1000.0, 1, 1, 1, 1]), np.zeros((1, 3)), np.ones(1))
    assert ratio(prior, 2, Objective.WORST) == pytest.approx(0.75)


@pytest.mark.parametrize("rate", [0, 1])
def test_with_nothing_to_learn_nothing_is_asked(rate):
    prior = ExactPosterior(
        np.array([[0, 1], [1, 1]]), np.array([1.0, 0]), np.full((1, 2), rate), np.ones(1)
    )
    for case in Objective:
        assert (optimal(prior, 60, case).item, ratio(prior, 60, case)) == (None, 1)
