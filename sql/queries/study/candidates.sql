-- The period's candidates for the study, with the players who are one person each. The rows of a
-- results table have no dates, so every period keeps them; and no names, so they are kept only
-- while no player is asked for or left out. It reads the keys from $first to $last.
with pairs as (
    select match_key,
           any_value(player) filter (seat = 0 and not is_shared) as player_0,
           any_value(player) filter (seat = 1 and not is_shared) as player_1,
           bool_or(list_contains($players::varchar[], player)) as is_wanted,
           bool_or(list_contains($without::varchar[], player)) as is_unwanted
    from seated_players
    where match_key between $first and $last
    group by match_key
)
select study_rows.* exclude (match_key, exclusion),
       if(match_key in (from simulated_among_real), 'simulated', exclusion) as exclusion,
       player_0, nullif(player_1, player_0) as player_1
from study_rows left join pairs using (match_key)
where match_key between $first and $last and if(
    source = 'results',
    len($players::varchar[]) + len($without::varchar[]) = 0,
    in_period(started_at, $since, $until)
    and (is_wanted or len($players::varchar[]) = 0)
    and not is_unwanted
);
