"""Makes tests/release/: what a release stores, and what it shows for each stored thing."""
