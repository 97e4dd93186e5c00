"""A published study of luck and skill, repeated on the archive. It never feeds the verdict.

>>> with reading(settings) as connection:
...     candidates = read_candidates(connection)
>>> for study in run_studies(candidates):
...     print(study.source, [test.p for test in study.tests])
"""

from pipeline.stats.study.analysis import run_studies, study_table
from pipeline.stats.study.results import Study
from pipeline.stats.study.table import read_candidates

__all__ = ["Study", "read_candidates", "run_studies", "study_table"]
