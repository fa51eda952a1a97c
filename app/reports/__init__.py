"""A voter's report: parsing, judging, storing and moderating."""
