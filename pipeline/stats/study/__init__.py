"""A published study of luck and skill, repeated on the archive. It never feeds the verdict."""
