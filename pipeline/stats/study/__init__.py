"""A published study of luck and skill, repeated on the archive. It never feeds the verdict."""

from pipeline.stats.study.analysis import main_study, run_studies, study_table
from pipeline.stats.study.results import Study
from pipeline.stats.study.table import read_candidates

__all__ = ["Study", "main_study", "read_candidates", "run_studies", "study_table"]
