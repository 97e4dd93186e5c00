select exists (from stored_seeds);
