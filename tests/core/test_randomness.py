import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from balaf_gui.core.randomness import KeyedRandom


@given(st.integers(0, 1500), st.integers(0, 1500))
def test_a_draw_does_not_depend_on_how_it_is_reached(start, count):
    luck = KeyedRandom(3, "role")
    assert np.array_equal(luck.uniforms(count, start), luck.uniforms(3000)[start : start + count])


def test_draws_are_uniform_and_roles_and_seeds_are_independent():
    draws = [KeyedRandom(*key).uniforms(20_000) for key in ((0, "a"), (0, "b"), (1, "a"))]
    draws.append([KeyedRandom(0, "a").toss(number) for number in range(20_000)])
    assert all(stats.kstest(each, "uniform").pvalue > 0.001 for each in draws)
    assert np.abs(np.corrcoef(draws) - np.eye(4)).max() < 0.03
