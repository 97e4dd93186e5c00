"""One player, one match and the luck ledger. They describe, and feed no verdict."""
