"""The errors that variata raises on purpose."""


class VariataError(ValueError):
    """Bad input or settings. The message is one line, meant for the user."""


class RowError(VariataError):
    """A fault in one row, whose index lets a file reader name the line."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(index, problem)
        self.index = index
        self.problem = problem

    def __str__(self) -> str:
        return f"row {self.index}: {self.problem}"


class MissingExtraError(VariataError, ImportError):
    """An optional package is needed and not installed."""
