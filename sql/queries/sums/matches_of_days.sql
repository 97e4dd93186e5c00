-- The keys of all the matches in those days and blocks.
select match_key from match_states semi join chosen_days using (day, block) order by match_key;
