"""Looking inside one update: its formulas, the code that ran, checks by nudging, and probes."""
