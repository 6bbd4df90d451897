"""What a choice is worth: a discard, a card in the play, a place on the board."""
