-- Rolls and doubles of the winners and the losers of the period's games, and among their last rolls.
select coalesce(sum(columns('_rolls$|_doubles$')), 0)
from hindsight_sums join stored_matches using (match_key)
where in_period(started_at, $since, $until);
