import sys

import ipywidgets as widgets
import pytest

import cribstats


def parts(widget, kind):
    own = [widget] if type(widget) is kind else []
    return own + [part for child in getattr(widget, "children", ()) for part in parts(child, kind)]


def test_the_advice_follows_each_click():
    picker = cribstats.picker()
    cards = {button.tooltip: button for button in parts(picker, widgets.ToggleButton)}
    (typed, score), (role,) = parts(picker, widgets.Text), parts(picker, widgets.ToggleButtons)
    (advice, table, reason), (chart,) = parts(picker, widgets.HTML), parts(picker, widgets.Image)
    assert len(cards) == 52 and "Pick 6 more cards" in advice.value

    for name in ("5H", "5S", "JD", "6C", "7C", "9D"):
        cards[name].value = True
    assert "throw 9D JD" in advice.value and "why 9D JD" in reason.value and "<td" in table.value
    assert bytes(chart.value).startswith(b"\x89PNG")
    score.value = "60-50*"
    assert role.value == "pone" and picker.analysis.by == "win"
    role.value = "dealer"
    assert "at 60*-50" in advice.value
    cards["AC"].value = True
    assert "Put back 1 card" in advice.value and picker.analysis is None and not table.value

    score.value, typed.value = "", "kh 10H <b>"
    assert "Unknown card &#x27;&lt;B&gt;" in advice.value
    typed.value = "kh 10H"
    assert [name for name, button in cards.items() if button.value] == ["TH", "KH"]


def test_only_calling_it_needs_ipywidgets(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.delitem(sys.modules, "cribstats.api.picker_widget", raising=False)
    with pytest.raises(ImportError, match="pip install ipywidgets"):
        cribstats.picker()
