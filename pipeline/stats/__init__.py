"""The study, the audit and the ledger: tables in, typed results out."""
