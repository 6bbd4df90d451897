import re


def test_a_very_rare_ending_is_not_called_impossible(cli):
    told = cli("discard 3-T-K-Q-7-A --score 111-119* --explain").stdout
    assert re.search(r"held short, and you lose later +<1% +<1%", told)


def test_only_his_heels_settles_a_game_on_the_cut(cli):
    """After a jack, 9 3 3 9 7 would still peg pone out."""
    line = "discard 3H 7S 9D QH KD --variant five-card --compare 3H,9D --score"
    for score, is_lost in (("56-58*", False), ("56-59*", True)):
        rows = [row.split() for row in cli(f"{line} {score}").stdout.splitlines()]
        assert [row[-3] == "0" for row in rows if row[:2] == ["QH", "KD"]] == [is_lost]


def test_his_heels_is_not_called_the_hand(cli):
    told = cli("discard AH 3S 7D 9C KC --variant five-card --score 59*-55 --explain").stdout
    assert "on the hand alone or with his heels" in " ".join(told.split())
