"""What students get: the released notebooks, and the pack."""
