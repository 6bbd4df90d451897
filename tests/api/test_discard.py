import pytest

import cribstats

HAND = "5H 5S JD 6C 7C 9D"


def test_ties_share_a_rank():
    options = cribstats.analyse(HAND, "dealer").options
    assert [option.rank for option in options[:4]] == [1, 2, 2, 4]


def test_roles_and_orders():
    both = cribstats.analyse(HAND)
    assert both.to_frame()["role"].tolist() == ["dealer"] * 15 + ["pone"] * 15
    assert both.for_role("pone").best == cribstats.analyse(HAND, "pone").best
    assert "<table" in both._repr_html_()
    for by in ("hand", "net"):
        column = cribstats.analyse(HAND, "pone", by=by).to_frame()[by].round(9)
        assert column.is_monotonic_decreasing
    with pytest.raises(ValueError, match="depends on the role"):
        _ = both.best


@pytest.mark.parametrize(
    "wrong",
    [
        {"role": "north"},
        {"role": "partner"},
        {"opponent": "wizard"},
        {"variant": "six"},
        {"by": "luck"},
        {"by": "win"},
        {"score": "130-1"},
    ],
)
def test_bad_arguments(wrong):
    with pytest.raises(cribstats.InputError):
        cribstats.analyse(HAND, **wrong)
