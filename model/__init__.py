"""The statistics: arrays in, arrays out. No files, database, clock or global randomness."""
