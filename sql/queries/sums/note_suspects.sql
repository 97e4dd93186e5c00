-- Compare every twelve rolls of the chosen matches with all samples, their own included. Both
-- matches of a replay are found when the later one is stored.
insert into replay_suspects
with fresh as materialized (
    select match_key, substring(dice, position, 12) as sample, position % 9 = 1 as is_sample
    from (
        select match_key, dice, unnest(range(1, strlen(dice) - 10)) as position
        from stored_games join chosen_matches using (match_key)
        where not is_repeat and strlen(dice) >= 20
    )
),
met as materialized (from dice_samples semi join fresh using (sample)),
places as (
    from met
    union all
    select match_key, sample from fresh semi join met using (sample) where not is_sample
)
select match_key from places qualify count(*) over (partition by sample) > 1
except
from replay_suspects;
