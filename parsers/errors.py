"""The ways in which reading can fail."""


class ParseError(ValueError):
    """A file cannot be read. `line` counts from 1, and is None when no line is to blame."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        return self.cause if self.line is None else f"line {self.line}: {self.cause}"


class UnsupportedError(ParseError):
    """A backgammon format or variant that is known but not read. The cause gives the way out."""


class LimitError(ParseError):
    """A file is larger than any real export."""


class NotAMatchError(ParseError):
    """A file is plainly something else, such as an image."""


def quote(text: str, limit: int = 40) -> str:
    """Shorten a piece of a file for a message, with control characters made visible."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    return f'"{shown}…"' if len(text) > limit else f'"{shown}"'
