"""Labelled rows, and their way into and out of the engine."""
