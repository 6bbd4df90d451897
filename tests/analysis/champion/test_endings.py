import cribstats


def test_a_very_rare_ending_is_not_impossible_but_has_no_row():
    explained = cribstats.analyse("3-T-K-Q-7-A", score="111-119*").explain()
    assert all(0 < endings.lose_later < 0.005 for endings in explained.endings.values())
    assert "they peg out" in str(explained) and "you lose later" not in str(explained)
