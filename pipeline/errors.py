"""Errors that a person can act on. The command line prints their message and exits with 1."""


class PipelineError(Exception):
    """The job could not be done. The message names the cause and the way out."""


class SettingsError(PipelineError):
    """The settings file, or another file that the admin writes, is wrong."""


class StoreError(PipelineError):
    """The database cannot be opened, read or written."""


class BusyError(StoreError):
    """Another process holds the database."""


class DamageError(StoreError):
    """The database's file is not as it was written."""


class EngineError(PipelineError):
    """GNU Backgammon is missing, or failed."""
