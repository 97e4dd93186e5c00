"""The published study's level and effect, and how little data its tests can do with."""

LEVEL = 0.01
PUBLISHED_LUCK = 0.463
POWER = 0.8
"""An archive is large enough if it would find the published effect this often."""
MIN_MATCHES = 3
MIN_OF_EACH_OUTCOME = 10
