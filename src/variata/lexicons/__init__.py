"""Bundled tables and word lists."""
