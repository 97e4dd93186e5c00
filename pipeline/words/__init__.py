"""Number formats, and the sentences that the JSON, the terminal, the pages and the replies share.

Sentences are made from a result's fields, and nothing takes one apart.
"""
