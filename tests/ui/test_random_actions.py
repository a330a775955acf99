import pytest

from tests.monkey import Monkey


@pytest.mark.parametrize("seed", [0, 1])
def test_no_action_at_any_moment_breaks_the_window(qapp, tmp_path, seed):
    with Monkey(seed, tmp_path, is_quick=True) as monkey:
        for _ in range(250):
            monkey.act()
        monkey.do(monkey.close_while_busy)
    assert not monkey.faults, monkey.faults[0]
