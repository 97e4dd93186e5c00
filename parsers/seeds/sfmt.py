"""SFMT-19937, the generator of Saito and Matsumoto that GNU Backgammon uses from 1.08.

>>> stream = words(1234)
>>> next(stream), next(stream), next(stream)
(3440181298, 1564997079, 1510669302)
"""

import struct
from collections import deque
from collections.abc import Iterator, Sequence

_WORDS = 624
_WORD = 2**32 - 1
_BLOCK = 2**128 - 1
_PICKED_BLOCK = 122


def _block(four_words: Sequence[int]) -> int:
    """Four words as one number of 128 bits, the first lowest."""
    return sum(word << 32 * place for place, word in enumerate(four_words))


# Two of the shifts are within each word. These masks also clear what crosses into a neighbour.
_AFTER_RIGHT_11 = _block(
    [mask & _WORD >> 11 for mask in (0xDFFFFFEF, 0xDDFECB7F, 0xBFFAFFFF, 0xBFFFFFF6)]
)
_AFTER_LEFT_18 = _block([_WORD << 18 & _WORD] * 4)
_PARITY = _block([1, 0, 0, 0x13C9E684])


def words(seed: int | Sequence[int]) -> Iterator[int]:
    """The 32-bit words that follow from one word, or from a key of 624."""
    state = _from_word(seed) if isinstance(seed, int) else _from_key(seed)
    blocks = deque((_block(state[at : at + 4]) for at in range(0, _WORDS, 4)), _WORDS // 4)
    if (blocks[0] & _PARITY).bit_count() % 2 == 0:  # The full period needs odd parity.
        blocks[0] ^= 1
    while True:
        block = (
            blocks[0]
            ^ (blocks[0] << 8 & _BLOCK)
            ^ (blocks[_PICKED_BLOCK] >> 11 & _AFTER_RIGHT_11)
            ^ (blocks[-2] >> 8)
            ^ (blocks[-1] << 18 & _AFTER_LEFT_18)
        )
        blocks.append(block)
        yield from struct.unpack("<4I", block.to_bytes(16, "little"))


def _from_word(seed: int) -> list[int]:
    state = [seed]
    for at in range(1, _WORDS):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + at) & _WORD)
    return state


def _from_key(key: Sequence[int]) -> list[int]:
    """One pass stirs in the key's length and its words, and a second stirs the state alone."""
    state = [0x8B8B8B8B] * _WORDS
    middle, lag = 306, 11

    def places(step: int) -> list[int]:
        return [(step + ahead) % _WORDS for ahead in (0, middle, middle + lag, -1)]

    def scrambled(word: int, factor: int) -> int:
        return (word ^ word >> 27) * factor & _WORD

    for step, added in enumerate([len(key), *key]):
        here, across, further, before = places(step)
        word = scrambled(state[here] ^ state[across] ^ state[before], 1664525)
        state[across] = (state[across] + word) & _WORD
        state[here] = (word + added + here) & _WORD
        state[further] = (state[further] + state[here]) & _WORD
    for step in range(len(key) + 1, len(key) + 1 + _WORDS):
        here, across, further, before = places(step)
        word = scrambled((state[here] + state[across] + state[before]) & _WORD, 1566083941)
        state[across] ^= word
        state[here] = (word - here) & _WORD
        state[further] ^= state[here]
    return state
