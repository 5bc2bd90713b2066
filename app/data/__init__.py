"""What a run trains on: built-in sets, inline rows, tables and a user's arrays."""
