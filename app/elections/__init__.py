"""What an election is: its precincts, history and hours."""
