"""Fitting an election, publishing the estimate and keeping score."""
