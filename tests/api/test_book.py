import pytest

import cribstats


@pytest.mark.parametrize("variant", ["standard", "five-card"])
@pytest.mark.parametrize("name", ["leads", "replies"])
@pytest.mark.slow
def test_the_book_is_what_peg_says(name, variant):
    frame = cribstats.table(name, variant=variant)
    cards = ["lead", "reply"] if name == "replies" else ["lead"]
    assert list(frame) == ["keep", *cards, "value", "loss"]
    assert frame["keep"].nunique() == {"standard": 1820, "five-card": 455}[variant]
    situations = list(frame.groupby(["keep", *cards[:-1]], sort=False))
    for (keep, *lead), rows in situations[:: len(situations) // 12]:
        role = "dealer" if lead else "pone"
        advice = cribstats.peg(lead, hand=keep, role=role, variant=variant).advice
        assert dict(zip(rows[cards[-1]], rows["value"], strict=True)) == pytest.approx(
            {card.card: card.value for card in advice}, abs=1e-5
        )
        assert rows["loss"].tolist() == pytest.approx(
            (rows["value"].max() - rows["value"]).tolist()
        )


def test_another_opponents_book_is_searched_afresh():
    frame = cribstats.table("leads", variant="five-card", opponent="random").query(
        "keep == '3 4 K'"
    )
    advice = cribstats.peg(hand="3 4 K", role="pone", variant="five-card", opponent="random").advice
    assert sorted(frame["value"]) == pytest.approx(sorted(card.value for card in advice))


def test_the_command_and_its_chart(cli):
    for name in ("leads", "replies"):
        lines = cli(f"table {name} --chart {name}.png").stdout.splitlines()
        assert max(map(len, lines)) <= 80 and sum(line.startswith("K ") for line in lines) == 1
    assert "only for two players" in cli("table leads --variant three-player", status=2).stderr
