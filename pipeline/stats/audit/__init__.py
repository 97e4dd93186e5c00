"""The dice audit: a verdict that stays valid however often it is asked for."""

from pipeline.stats.audit.results import Audit

__all__ = ["Audit"]
