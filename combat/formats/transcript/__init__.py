"""Reading a duel out of a chat log: rows, then who said and rolled what, then moves."""
