"""Scoring: the show, itemised and as numpy tables, and the play."""
