"""What to tell a player: grades, explanations, habits and drills, as records of facts.

Start with `deal_review.py`, then `review.py`. `render/` puts the facts into sentences.
"""
