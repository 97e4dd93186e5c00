-- Twelve rolls from every ninth place in each game, so that any run of 20 holds a sample whole.
select match_key, substring(dice, position, 12) as sample
from (
    select match_key, dice, unnest(range(1, strlen(dice) - 10, 9)) as position
    from stored_games join chosen_matches using (match_key)
    where not is_repeat and strlen(dice) >= 20
);
