"""The table of schemes: how each reads a seed, and turns it into dice.

>>> draw = rolls(read_seed("mersenne", "1"))
>>> next(draw), next(draw)
((3, 6), (5, 6))
"""

import hashlib
import hmac
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from parsers.errors import ParseError, quote
from parsers.seeds import sfmt
from parsers.seeds.written import read_dice, read_hex, read_offset, read_whole_number, unwrapped

MAX_CONTRIBUTION_BYTES = 64
_STATE_WORDS = 624
_WORDS_A_FACE = 2**32 // 6
_LONG_MERSENNE_BITS = 128


class Seed(NamedTuple):
    """All that a match's dice follow from. `text` is the seed in its scheme's one spelling."""

    scheme: str
    text: str
    commitment: str | None = None
    key: str | None = None
    """The seed mixed with the players' contributions. Those may be names, and are not kept."""
    offset: int = 0
    """Rolls drawn before the match began."""

    @property
    def commitment_holds(self) -> bool | None:
        if self.commitment is None:
            return None
        return hashlib.sha256(bytes.fromhex(self.text)).hexdigest() == self.commitment

    @property
    def players_contributed(self) -> bool:
        """Two empty contributions change the key, but leave all choice with the site."""
        return self.key is not None and self.key != _mix(self.text, ("", ""))


def _word_or_key(seed: Seed) -> int | list[int]:
    """How GNU Backgammon hands its seed to either generator."""
    number = int(seed.text)
    if number < 2**32:
        return number
    return list(struct.unpack(f"<{_STATE_WORDS}I", number.to_bytes(4 * _STATE_WORDS, "little")))


def _dice_of_words(words: Iterable[int]) -> Iterator[int]:
    return (1 + word // _WORDS_A_FACE for word in words if word < 6 * _WORDS_A_FACE)


def _mt19937(seed: Seed) -> Iterator[int]:
    generator = np.random.RandomState(_word_or_key(seed))
    while True:
        words = generator.randint(2**32, size=_STATE_WORDS, dtype=np.uint32)
        yield from _dice_of_words(words.tolist())


def _sfmt(seed: Seed) -> Iterator[int]:
    return _dice_of_words(sfmt.words(_word_or_key(seed)))


def _hmac(seed: Seed) -> Iterator[int]:
    key = bytes.fromhex(seed.key or seed.text)
    for roll in count():
        blocks = (hmac.digest(key, roll.to_bytes(8) + n.to_bytes(4), "sha256") for n in count())
        yield from islice((1 + byte % 6 for block in blocks for byte in block if byte < 252), 2)


def _listed(seed: Seed) -> Iterator[int]:
    return map(int, seed.text)


def _mersenne_bits(text: str) -> int | None:
    bits = max(int(text).bit_length(), 32)
    return bits if bits <= _LONG_MERSENNE_BITS else None


class Scheme(NamedTuple):
    generators: Mapping[str | None, Callable[[Seed], Iterator[int]]]
    """Each is tried. They have names where there are several."""
    read: Callable[[str], str]
    """From the seed as it is written to `Seed.text`. Raises ParseError."""
    bits: Callable[[str], int | None]
    """How much choice whoever picked the seed had. None: enough to fit any match."""
    has_commitment: bool = False
    """Whether it takes a commitment and contributions."""
    repeats_opening: bool = False
    """Whether GNU Backgammon may have drawn the dice, which can repeat an opening roll."""
    is_listing: bool = False
    """Whether the seed is the dice themselves."""


SCHEMES = {
    "mersenne": Scheme(
        {"MT19937": _mt19937, "SFMT": _sfmt},
        lambda written: str(read_whole_number(written)),
        _mersenne_bits,
        repeats_opening=True,
    ),
    "hmac": Scheme(
        {None: _hmac}, lambda written: read_hex(written, "seed"), lambda _: 256, has_commitment=True
    ),
    "list": Scheme(
        {None: _listed}, read_dice, lambda _: None, repeats_opening=True, is_listing=True
    ),
}
_OTHER_NAMES = {
    "gnubg": "mersenne",
    "gnubg mersenne": "mersenne",
    "mersenne twister": "mersenne",
    "blunderdb": "hmac",
}


def scheme_name(written: str) -> str:
    """The scheme's name in the table. Raises ParseError."""
    name = " ".join(unwrapped(written).lower().rstrip(".").split())
    name = _OTHER_NAMES.get(name, name)
    if name not in SCHEMES:
        is_word = len(name) < 16 and name[:3].isalpha()  # Or it may be a seed, in the wrong column.
        shown = quote(written) if is_word else "that"
        raise ParseError(
            f"{shown} is no scheme; write one of {', '.join(SCHEMES)}. "
            "For a site whose scheme is not published, use list"
        )
    return name


def read_seed(
    scheme: str,
    seed: str,
    commitment: str = "",
    contributions: Sequence[str] = (),
    offset: str = "",
) -> Seed:
    """Check what a person or a table gives. Raises ParseError."""
    name = scheme_name(scheme)
    if (commitment or contributions) and not SCHEMES[name].has_commitment:
        raise ParseError(f"the scheme {name} has no commitment or contributions; hmac has")
    text = SCHEMES[name].read(seed)
    return Seed(
        name,
        text,
        read_hex(commitment, "commitment") if commitment else None,
        _mix(text, contributions) if contributions else None,
        read_offset(offset) if offset else 0,
    )


def _mix(seed: str, contributions: Sequence[str]) -> str:
    texts = [each.encode(errors="surrogateescape") for each in contributions]
    if len(texts) != 2:
        raise ParseError(
            f"there must be two contributions, not {len(texts)}: the first player's and then the "
            "second's, with an empty one for a bot"
        )
    if max(map(len, texts)) > MAX_CONTRIBUTION_BYTES:
        raise ParseError(f"a contribution is over the limit of {MAX_CONTRIBUTION_BYTES} bytes")
    message = b"".join(len(text).to_bytes(4) + text for text in texts)
    return hmac.digest(bytes.fromhex(seed), message, "sha256").hex()


def rolls(seed: Seed, generator: str | None = None) -> Iterator[tuple[int, int]]:
    """The match's rolls in drawing order, by default from the scheme's first generator.

    Only a listing ends.
    """
    generators = SCHEMES[seed.scheme].generators
    dice = generators[generator or next(iter(generators))](seed)
    return islice(zip(dice, dice, strict=False), seed.offset, None)
