-- Where seat 0 stood before and after each game of the chosen matches, and what resigning gave up.
select match_key, standing_before, standing_after, sum(resignation)
from game_worths
where match_key between $first and $last
group by match_key, game, standing_before, standing_after
order by match_key, game;
