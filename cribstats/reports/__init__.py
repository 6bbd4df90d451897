"""Results as DataFrames, text, files and charts, and the reader for users' files."""
