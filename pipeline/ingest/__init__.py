"""Find files, parse them in parallel, recognise duplicates and write batches."""
