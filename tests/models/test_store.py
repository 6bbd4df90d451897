import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats import ModelError
from cribstats.models.inflating import start_on_the_play
from cribstats.models.library import SHIPPED
from cribstats.models.store import load_model, save_model


def test_the_models_fit_their_budget():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*.model")) < 35_000_000


@pytest.mark.parametrize("count", [1, 40, 1000])
def test_a_model_reads_back_however_many_arrays_it_has(tmp_path, count):
    arrays = {f"array.number.{at}": np.arange(at + 1, dtype=np.int16) for at in range(count)}
    arrays["packed"] = np.eye(5)
    save_model(tmp_path / "x.model", arrays, deflate=["packed"])
    np.testing.assert_equal(load_model(tmp_path / "x.model"), arrays)


@given(st.sampled_from([1, 8, 64, 512, 4096, 8 * 1021, 65_536]), st.data())
def test_any_two_blocks_swapped_are_noticed(tmp_path_factory, size, data):
    sound = (SHIPPED / "five-card-expert.model").read_bytes()
    blocks = [sound[start : start + size] for start in range(0, len(sound), size)]
    places = st.integers(1 + 64 // size, len(blocks) - 2)
    one, other = data.draw(places), data.draw(places)
    blocks[one], blocks[other] = blocks[other], blocks[one]
    path = tmp_path_factory.mktemp("swapped") / "five-card-expert.model"
    path.write_bytes(b"".join(blocks))
    if blocks[one] == blocks[other]:
        assert load_model(path)
    else:
        with pytest.raises(ModelError, match="is damaged"):
            load_model(path)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is damaged"),
        (lambda data: data[:-4096], "is damaged"),
        (lambda data: data[:-3], "is damaged"),
        (lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:], "is damaged"),
        (lambda data: data.replace(b"model 2 ", b"model 4 ", 1), "has format 4"),
    ],
)
def test_a_bad_model_gives_a_clear_error(cli, tmp_path, monkeypatch, spoil, message):
    data = (SHIPPED / "five-card-expert.model").read_bytes()
    (tmp_path / "five-card-expert.model").write_bytes(spoil(data))
    monkeypatch.setenv("CRIBSTATS_MODELS", str(tmp_path))
    error = cli("discard 4-5-6-J-K --variant five-card --opponent expert", status=1).stderr
    assert message in error and "cribstats solve" in error


def test_inflating_ahead_gives_the_same_play(monkeypatch):
    path = SHIPPED / "five-card-play.model"
    plain, sizes, decompress = load_model(path)["thresholds"], [], zlib.decompress
    monkeypatch.setattr(zlib, "decompress", lambda *a, **k: sizes.append(k) or decompress(*a, **k))
    start_on_the_play("five-card")
    assert (load_model(path)["thresholds"] == plain).all()
    assert sizes.count({"bufsize": len(plain) + 1}) == 1
