"""The rules in motion: a game, what a player sees of it, players and matches."""
