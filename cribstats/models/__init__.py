"""Solved arrays that ship in the wheel, and their loader."""
