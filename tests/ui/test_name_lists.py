import pytest

from balaf_gui.ui.widgets.controls import names_in, with_commas


@pytest.mark.parametrize("name", ["a b", "a, b", 'a "b"', "a\nb", "a\u2028b", "a\x85b"])
def test_a_name_stays_whole_in_a_list(name):
    assert names_in(with_commas([name, "c"])) == [name, "c"]
