"""What to tell a player: grades, explanations, habits and drills, as records of facts.

Start with `grades.py`. `wording.py` puts the facts into sentences.
"""
