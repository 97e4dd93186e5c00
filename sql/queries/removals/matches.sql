select match_key, match_id, reason, removed_at from removed_matches;
