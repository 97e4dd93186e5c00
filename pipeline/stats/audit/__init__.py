"""The dice audit: a verdict that stays valid however often it is asked for."""

from pipeline.stats.audit.results import Audit
from pipeline.stats.audit.run import run_audit

__all__ = ["Audit", "run_audit"]
