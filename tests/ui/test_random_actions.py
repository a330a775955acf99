import pytest

from tests.monkey import Monkey


@pytest.mark.slow
def test_no_action_at_any_moment_breaks_the_window(qapp, tmp_path):
    with Monkey(0, tmp_path, is_quick=True) as monkey:
        for _ in range(300):
            monkey.action()
        monkey.do(monkey.close_while_busy)
    assert not monkey.faults, monkey.faults[0]
