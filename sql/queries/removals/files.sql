select path_key, reason, removed_at from removed_files;
