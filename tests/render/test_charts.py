from pathlib import Path

import pytest

HAND = "5H 5S JD 6C 7C 9D"


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.PDF", b"%PDF")]
)
def test_charts(cli, name, start):
    cli(f"discard {HAND} --chart {name}")
    assert Path(name).read_bytes().startswith(start)
