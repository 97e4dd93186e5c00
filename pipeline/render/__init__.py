"""Lay answers out as pages, charts, boards, forum markup and terminal text. No SQL, no engine."""
