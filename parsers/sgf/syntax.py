"""SGF's syntax: text to trees of nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from parsers.errors import LimitError, ParseError, UnsupportedError, quote
from parsers.limits import MAX_LINE_CHARS
from parsers.sgf.usual import UsualRoll, UsualRolls

Node = dict[str, str]
"""Each property's values as written, less the outer brackets: `A[1][x]` is {"A": "1][x"}."""

STRAY = "?"
"""The key of whatever in a node is not SGF."""

# The counts bound the memory that matching takes. No roll has 10,000 legal plays.
_TOKEN = r"\s*(?:([();])|([A-Za-z]+)\s*((?:\[{value}\]\s*){{1,10000}})|(\S))"
_PLAIN = re.compile(_TOKEN.format(value=r"[^\]]*"))  # Three times as fast as the next.
_ESCAPED = re.compile(_TOKEN.format(value=r"[^\]\\]*(?:\\.[^\]\\]*){0,10000}"), re.DOTALL)
_STRAY = re.compile(r"[^;()\]]*\]?")
_OPENING = re.compile(r"\(\s*;")
_ROOT = re.compile(r"\(\s*;\s*(?:[A-Z]+\[[^\]]{0,200}\]\s*){0,20}?(?:FF|GM|MI)\[")
_SWALLOWED_ROOT = re.compile(r"\(\s*;\s*[A-Z]{2}\[[^\]\\]{0,200}\]")
_MAX_PROPERTIES = 200
_MAX_NODES = 300_000
_MAX_FAULTS = 1000
_MOVES = frozenset(("W", "B", "DI"))
_BETWEEN_VALUES = re.compile(r"\]\s+\[")


@dataclass
class Tree:
    """A game's nodes, up to any fault. Stray text is a tree without a root."""

    root: Node | None = None
    line: int = 0
    nodes: list[tuple[int, Node | list[UsualRoll]]] = field(default_factory=list)
    """Those after the root, each with its line. Usual rolls come together, a line each."""
    fault: ParseError | None = None


def read_trees(text: str) -> Iterator[Tree]:
    """Yield each tree. After a fault, reading goes on at the next one."""
    scanner = _Scanner(text.rstrip(" \t\n\0\x1a").rstrip())
    while scanner.at < len(scanner.text):
        if stray := scanner.skip_to(_OPENING):
            yield Tree(fault=stray)
        else:
            yield scanner.tree()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.token = _ESCAPED if "\\" in text else _PLAIN
        self.usual_rolls = UsualRolls(text)
        self.last_bracket = text.rfind("]")
        self.at = self.counted = self.nodes = self.faults = 0
        self.lines = 1

    def line(self, at: int) -> int:
        self.lines += self.text.count("\n", self.counted, at)
        self.counted = at
        return self.lines

    def skip_to(self, pattern: re.Pattern[str]) -> ParseError | None:
        """Go on to the pattern, and say what stood before it if that could have been a game."""
        found = pattern.search(self.text, self.at)
        start, self.at = self.at, found.start() if found else len(self.text)
        skipped = self.text[start : self.at].lstrip()
        if "]" not in skipped and (found or "(" not in skipped):
            return None
        shown = quote(skipped[:41].split("\n")[0])
        return ParseError(f"{shown} is not SGF", self.line(self.at - len(skipped)))

    def count_fault(self) -> None:
        self.faults += 1
        if self.faults > _MAX_FAULTS:
            raise LimitError(f"over {_MAX_FAULTS:,} places in the file are not SGF", self.lines)

    def start_node(self, tree: Tree, at: int) -> Node:
        self.nodes += 1
        if self.nodes > _MAX_NODES:
            raise LimitError(f"the file has over {_MAX_NODES:,} turns", self.line(at))
        node: Node = {}
        if tree.root is None:
            tree.root, tree.line = node, self.line(at)
        else:
            tree.nodes.append((self.line(at), node))
        return node

    def _take_usual_rolls(self, tree: Tree, at: int) -> bool:
        """Take any that start with the `;` there."""
        if tree.root is None or self.text[at - 1] != "\n":
            return False
        if rolls := self.usual_rolls.starting(at, _MAX_NODES - self.nodes):
            tree.nodes.append((self.line(at), rolls))
            self.nodes += len(rolls)
            self.lines += len(rolls) - 1
            self.counted, self.at = rolls[-1].span()
        return bool(rolls)

    def _is_cut_within(self, token: re.Match[str]) -> bool:
        """Whether a property's value runs on into the next game. If so, go back to its start."""
        found = _SWALLOWED_ROOT.search(self.text, token.start(3), token.end(3))
        if found is None or not _ROOT.match(self.text, found.start()):
            return False
        self.at = found.start()
        return True

    def tree(self) -> Tree:
        tree, text = Tree(), self.text
        if self.at == len(text):
            return tree
        node: Node = {}
        self.at += 1
        while token := self.token.match(text, self.at):
            mark, name, values, _ = token.groups()
            self.at = token.end()
            if name and "(" in values and self._is_cut_within(token):
                self.count_fault()
                cause = "a game is cut off, or a bracket is not closed, where the next game starts"
                tree.fault = ParseError(cause, self.line(self.at))
                return tree
            if name:
                if name in _MOVES and (name in node or (name != "DI" and _has_move(node))):
                    node = self.start_node(tree, token.start(2))  # Its ";" is missing.
                if len(values) > MAX_LINE_CHARS or len(node) > _MAX_PROPERTIES:
                    raise LimitError(
                        f"a property has over {MAX_LINE_CHARS:,} characters, "
                        f"or a node over {_MAX_PROPERTIES} properties",
                        self.lines,
                    )
                node[name] = values.rstrip()[1:-1]
            elif mark == ";":
                if not self._take_usual_rolls(tree, self.at - 1):
                    node = self.start_node(tree, self.at)
            elif mark == ")":
                return tree
            elif mark == "(" and _OPENING.match(text, self.at - 1):
                self.count_fault()
                self.at -= 1
                cause = "a game is not closed with ')', or has variations, which are not read"
                tree.fault = UnsupportedError(cause, self.line(self.at))
                self.skip_to(_ROOT)
                return tree
            elif self.at > self.last_bracket and ")" not in text[self.at :]:
                break
            else:
                self.count_fault()
                stray = _STRAY.match(text, self.at - (mark is None))
                assert stray is not None
                node.setdefault(STRAY, stray[0].strip() or "(")
                self.at = stray.end()
        self.at = len(text)
        tree.fault = ParseError("the file ends in the middle of a game", self.line(self.at))
        return tree


def _has_move(node: Node) -> bool:
    return "W" in node or "B" in node


def split_values(values: str) -> list[str]:
    """The separate values of a property that holds no free text."""
    return _BETWEEN_VALUES.sub("][", values).split("][")


def unescape(value: str) -> str:
    """The text of a property with one value."""
    return re.sub(r"\\(.)", r"\1", value, flags=re.DOTALL) if "\\" in value else value


def escape(text: str) -> str:
    """Text as a property's value."""
    return re.sub(r"([\]\\])", r"\\\1", text)
