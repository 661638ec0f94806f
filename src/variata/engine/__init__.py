"""Batches, edits, the splice and keyed randomness."""
