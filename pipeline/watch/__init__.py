"""Whether the nightly job is well, and telling the admin when it is not."""
