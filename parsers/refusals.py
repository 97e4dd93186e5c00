"""Files that are not read: which to pass over, and what to say about the others."""

import re
from pathlib import PurePosixPath

from parsers.errors import LimitError, NotAMatchError, ParseError, UnsupportedError
from parsers.limits import MAX_FILE_BYTES
from parsers.other_programs import is_known_suffix, lists_plays, name_format

_SAVE_AS_SGF = "open the match in GNU Backgammon, save it (File > Save), and ingest the .sgf file"
TRANSLATED = (
    "this GNU Backgammon text export is translated, or shows a single position, and is not read; "
    f"{_SAVE_AS_SGF}"
)
_REPACK = "this kind of packed file is not read; unpack it, or pack it again as .zip or .tar.gz"
_OLD_BGF = (
    "this older format of BGBlitz is not read; open the file in BGBlitz, export the match in "
    "Jellyfish format, and ingest the .mat file"
)
_UNKNOWN_FORMAT = (
    "the file lists rolls and plays, but in a format that is not read; "
    "export the match again as .mat or .sgf"
)
OFFICE_DOCUMENT = (
    "a spreadsheet or another document; a table of seeds or of results is read once saved as CSV"
)
_UNMARKED_UTF_16 = (
    "the text is UTF-16 that lacks its byte-order mark, or is cut off; save it again as UTF-8"
)
_MATCH_SUFFIXES = (".sgf", ".mat", ".xg", ".xgp", ".bgf")
_DOCUMENT_SUFFIXES = (".md", ".html", ".htm", ".toml", ".py", ".js", ".rst")
_PACKED_SUFFIXES = (".zip", ".tgz", ".tar")

_PACKED = re.compile(rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY&SY|\x28\xb5\x2f\xfd")
_SOMETHING_ELSE = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF|II\*\0|MM\0\*|.{4}ftyp": "a picture, film or sound",
    rb"%PDF-": "a PDF document",
    rb"\xd0\xcf\x11\xe0": OFFICE_DOCUMENT,
    rb"\0\x05\x16\x07|\0\0\0\x01Bud1": "macOS's notes on a file or folder",
    rb"\x7fELF|MATLAB \d|SQLite format|.{8}DUCK": "a program, or another program's data",
}
_WIDE_TEXT = re.compile(r".{0,2}(?:[\t\n -~]\0){8}", re.DOTALL)
_BINARY = re.compile("[\0-\x08\x0e-\x19]")
_MARKUP = re.compile(r"\s*<(?:!doctype|html|head|body|\?xml|!--|h1|title|div|p>|script|meta)", re.I)
_ERROR_WORDS = re.compile(
    r"\b(?:error|not found|forbidden|unauthori[sz]ed|access denied|bad gateway|bad request"
    r"|unavailable|too many requests|timed? ?out|rate limit|(?:log|sign) ?in|expired)\b",
    re.I,
)
_DOCUMENT = re.compile(r"read.?me|licen[cs]e|copying|changelog|notes?\b|sources|todo", re.I)
_MATCH_PIECE = re.compile(
    r"\A\s*(?:;|\(\s*;?\s*\Z|The score \(|\d+ point match)|^ *\d+\) +[1-6]{2}:", re.M | re.I
)


def suffix_of(name: str) -> str:
    """The lower-case extension that remains once any .gz is removed."""
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def is_readme(name: str) -> bool:
    """Whether a file is documentation, which may show a match as an example."""
    return PurePosixPath(name.lower()).name.startswith("readme") or suffix_of(name) == ".md"


def names_a_match(name: str) -> bool:
    """Whether a file's name is one that a match, a table or a pack of them would have."""
    suffix = suffix_of(name)
    return suffix in (*_MATCH_SUFFIXES, *_PACKED_SUFFIXES, ".txt", ".csv") or is_known_suffix(
        suffix
    )


def by_signature(head: bytes) -> ParseError | None:
    """What a file's first bytes say against reading it, if anything."""
    if _PACKED.match(head):
        return UnsupportedError(_REPACK)
    for signature, what in _SOMETHING_ELSE.items():
        if re.match(signature, head, re.DOTALL):
            return NotAMatchError(what)
    return None


def too_large(head: bytes) -> ParseError:
    """The refusal of a file over the size limit, from its first bytes."""
    return by_signature(head) or LimitError(
        f"the file is over the limit of {MAX_FILE_BYTES // 2**20} MiB; "
        "if it holds many matches, split it"
    )


def refusal(text: str, name: str) -> ParseError:
    """Why a file in none of the formats is left out: NotAMatchError unless it was meant as one."""
    suffix = suffix_of(name)
    base = PurePosixPath(name).name
    head = text[:20_000]
    is_markup = bool(_MARKUP.match(head))
    if (
        is_markup
        and "GNU Backgammon" in head
        and re.search(r"html-images|Position ID|bgcolor", head)
    ):
        return UnsupportedError(f"GNU Backgammon's HTML export is not read; {_SAVE_AS_SGF}")
    if re.search(r"^ GNU Backgammon  .{3,30}: [\w+/]{14}\n.{20,50}: [\w+/]{12}\n \+", head, re.M):
        return UnsupportedError(TRANSLATED)
    is_page = is_markup and "<html" in head.lower()
    if text.strip() and not (is_page or base.startswith(".") or is_readme(name)):
        if cause := name_format(head, suffix):
            return UnsupportedError(cause)
        if suffix == ".bgf" and is_markup:
            return UnsupportedError(_OLD_BGF)
        is_document = suffix in _DOCUMENT_SUFFIXES or _DOCUMENT.match(base)
        if not (is_document or _MATCH_PIECE.search(head)) and lists_plays(head):
            return UnsupportedError(_UNKNOWN_FORMAT)

    is_claimed = suffix in _MATCH_SUFFIXES or is_known_suffix(suffix)
    may_be_match = is_claimed or (suffix in (".txt", "") and not _DOCUMENT.match(base))
    if base.startswith(".") or not (may_be_match or suffix in (".csv", *_PACKED_SUFFIXES)):
        return _passed_over(name)
    if not text or text.isspace():
        return ParseError("the file is empty; export or download it again")
    if is_markup or (len(text) < 500 and text.count("\n") < 5 and _ERROR_WORDS.search(text)):
        return ParseError("this is a web page or an error message, not a match; download it again")
    if _WIDE_TEXT.match(head):
        return ParseError(_UNMARKED_UTF_16)
    if suffix in _PACKED_SUFFIXES:
        return ParseError("the packed file is damaged at its start; copy or download it again")
    if is_claimed or (suffix == ".txt" and (_BINARY.search(head) or _MATCH_PIECE.search(head))):
        return ParseError(
            "no match was found in the file: it is damaged, cut off or in an unknown format; "
            "export it again as .mat or .sgf"
        )
    return _passed_over(name)


def _passed_over(name: str) -> NotAMatchError:
    if PurePosixPath(name).name.startswith("."):
        return NotAMatchError("a hidden file that holds no match")
    if is_readme(name):
        return NotAMatchError("documentation, by its name")
    if suffix_of(name) in (".csv", ".tsv"):
        return NotAMatchError("a table without the headings of a table of seeds or of results")
    return NotAMatchError("not a match or a table in any known format")
