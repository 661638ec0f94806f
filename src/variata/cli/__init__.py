"""The command line. Its modules import the engine inside commands, so that --help is quick."""

from variata.cli.app import main

__all__ = ["main"]
