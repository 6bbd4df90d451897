"""Pictures of the results, as matplotlib figures in one style."""
