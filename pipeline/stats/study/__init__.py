"""A published study of luck and skill, repeated on the archive. It never feeds the verdict."""

from pipeline.stats.study.analysis import run_studies, study_table
from pipeline.stats.study.quantities import Study
from pipeline.stats.study.table import read_candidates

__all__ = ["Study", "read_candidates", "run_studies", "study_table"]
