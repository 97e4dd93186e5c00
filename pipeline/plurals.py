"""A number with its noun, the same in the terminal, the replies and the report."""


def counted(number: float, noun: str) -> str:
    """As in "1 match" and "1,200 files"."""
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number:,.0f} {noun}{ending}"
