-- How many runs of 20 rolls the suspects hold.
select coalesce(sum(greatest(strlen(dice) - 19, 0)), 0)
from stored_games semi join replay_suspects using (match_key);
