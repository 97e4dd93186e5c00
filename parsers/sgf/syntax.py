"""SGF's syntax: text to nodes, with no idea of backgammon."""

import re
from collections.abc import Iterator

from parsers.errors import LimitError, ParseError, UnsupportedError, quote
from parsers.limits import MAX_LINE_CHARS

Node = dict[str, str]
"""Each property's values as written, less the outer brackets: `A[1][x]` is {"A": "1][x"}."""

# The counts bound the memory that matching takes. No roll has 10,000 legal plays.
_TOKEN = r"\s*(?:([();])|([A-Za-z]+)\s*((?:\[{value}\]\s*){{1,10000}})|(\S))"
_PLAIN = re.compile(_TOKEN.format(value=r"[^\]]*"))  # Three times as fast as the next.
_ESCAPED = re.compile(_TOKEN.format(value=r"[^\]\\]*(?:\\.[^\]\\]*){0,10000}"), re.DOTALL)
_MAX_PROPERTIES = 200
_BETWEEN_VALUES = re.compile(r"\]\s+\[")
_CUT_OFF = re.compile(r"[A-Za-z]*\s*(?:\[[^\]]*)?\Z")


def read_nodes(text: str) -> Iterator[tuple[int, bool, Node]]:
    """Yield each node with its line, and whether it is the first of a tree."""
    line, counted = 1, 0
    node: Node | None = None
    in_tree = is_root = False
    text = text.rstrip(" \t\n\0\x1a").rstrip()
    for token in (_ESCAPED if "\\" in text else _PLAIN).finditer(text):
        mark, name, values, stray = token.groups()
        if name and node is not None:
            if name in node and name in ("W", "B", "DI"):
                raise ParseError("two moves stand in one node, with no ';' between them", line)
            if len(values) > MAX_LINE_CHARS or len(node) > _MAX_PROPERTIES:
                raise LimitError(
                    f"a property has over {MAX_LINE_CHARS:,} characters, "
                    f"or a node over {_MAX_PROPERTIES} properties",
                    line,
                )
            node[name] = values.rstrip()[1:-1]
            continue
        if node is not None and not stray:
            yield line, is_root, node
            node, is_root = None, False
        at = token.end() - len(token[0].lstrip())
        line += text.count("\n", counted, at)
        counted = at
        if mark == ";" and in_tree:
            node = {}
        elif mark == "(" and not in_tree:
            in_tree = is_root = True
        elif mark == ")" and in_tree and not is_root:
            in_tree = False
        elif mark == "(":
            raise UnsupportedError(
                "a game is not closed with ')', or has variations, which are not read", line
            )
        elif in_tree and stray and _CUT_OFF.match(text, at):
            break
        elif stray != "\ufeff":  # Files joined end to end keep their byte-order marks.
            shown = quote(text[at : at + 41].split("\n")[0])
            raise ParseError(f"{shown} is not SGF", line)
    if in_tree:
        raise ParseError("the file ends in the middle of a game", text.count("\n") + 1)


def split_values(values: str) -> list[str]:
    """The separate values of a property that holds no free text."""
    return _BETWEEN_VALUES.sub("][", values).split("][")


def unescape(value: str) -> str:
    """The text of a property with one value."""
    return re.sub(r"\\(.)", r"\1", value, flags=re.DOTALL) if "\\" in value else value


def escape(text: str) -> str:
    """Text as a property's value."""
    return re.sub(r"([\]\\])", r"\\\1", text)
