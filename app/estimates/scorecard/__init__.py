"""Estimates against certified results: the figures of the public scorecard and of a backtest."""
