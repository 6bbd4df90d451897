"""Nothing moves an answer unnoticed. If it is meant to, record them again: see `seeded.py`."""

import pytest

from tests.release import seeded

ASKED = list(seeded.recorded().items())[:: seeded.EVERY]


@pytest.mark.parametrize(("question", "recorded"), ASKED, ids=[question for question, _ in ASKED])
def test_an_answer_is_as_recorded(question, recorded):
    assert list(seeded.differences(recorded, seeded.answer(question))) == []
