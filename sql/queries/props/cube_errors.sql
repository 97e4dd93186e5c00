-- The period's largest cube errors. A game gives only its largest, since a missed double tends to
-- be missed again next turn.
with eligible_games as (
    select match_key, game, match_id, plies
    from stored_games
    join stored_matches using (match_key)
    where not is_repeat
      and plies is not null
      and in_period(started_at, $since, $until)
      and (match_length = 0 or (
          crawford_rule
          and match_length - greatest(score_0, score_1) > 1
          and match_length - least(score_0, score_1) <= $table_length))
),
worst_of_game as (
    select match_key, game, max((cube_error, -turn)) as worst
    from turns
    where cube_error >= $smallest and pips is not null
    group by match_key, game
)
select match_id, game, -worst[2] as turn, worst[1] as error, plies
from worst_of_game
join eligible_games using (match_key, game)
order by error desc, match_id, game
limit $fetched;
