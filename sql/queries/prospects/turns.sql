-- The turns of those of them that have a key in this range, in the order of play and without NULLs.
select match_key, game, turn, seat, cube, match_length,
       if(seat = 0, score_0, score_1) as score, if(seat = 0, score_1, score_0) as opponent_score,
       kind in ('roll', 'hidden') and not is_opening as is_ordinary,
       coalesce(high_die::float, 'nan') as high_die, coalesce(low_die::float, 'nan') as low_die,
       phase is not null as has_board, coalesce(setup, '') as setup, coalesce(steps, '') as steps
from turns
join stored_games using (match_key, game)
join stored_matches using (match_key)
semi join missing_prospects using (match_key)
where match_key between $first and $last
order by match_key, game, turn;
