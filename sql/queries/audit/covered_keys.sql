-- The keys of the matches that the audit covers.
select match_key from match_states where is_covered(day) order by match_key;
