-- The period's arguable decisions with most at stake, a few of each action. Checker plays and
-- answers to doubles come first, or missed doubles, being so many, would take every place.
select match_id, started_at::date as day, game, turn, action, error, plies
from prop_candidates
join stored_games using (match_key, game)
join stored_matches using (match_key)
where not is_repeat
  and plies is not null
  and in_period(started_at, $since, $until)
  and match_length - least(score_0, score_1) <= $table_length
qualify row_number() over (
    partition by action order by at_stake desc, error desc, match_id
) <= $per_action
order by action = 'play' desc, action in ('take', 'pass') desc,
         at_stake desc, error desc, match_id, game, turn;
