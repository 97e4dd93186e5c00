"""Limits on input, each well above real use."""

MAX_FILE_BYTES = 32 * 2**20
MAX_FILE_TURNS = 500_000
MAX_RESULT_ROWS = 250_000
MAX_LINES = 1_000_000
MAX_LINE_CHARS = 2**20
MAX_GAMES = 1000
MAX_TURNS = 5000
MAX_MATCH_LENGTH = 64
MAX_CUBE = 4096
MAX_NAME_CHARS = 200

MAX_UNPACKED_BYTES = 64 * 2**30
MAX_RATIO = 100
"""Of unpacked to packed size, once a file has given ANY_RATIO_BYTES. Matches reach about 15."""
ANY_RATIO_BYTES = 256 * 2**20
MAX_NESTING = 3
MAX_NESTED_BYTES = 128 * 2**20
"""A packed file inside another is held in memory."""
MAX_MEMBERS = 500_000
