-- One row per seed that can tell no coming roll: it has served one match, from the start of its
-- stream, and that match is over. A seed that has served two, or is given for a match that is not
-- here, may still be in use. Nothing ends a money session, nor a stream that runs on into the next
-- match, as `mersenne`'s does. So those count as over after 30 days in which no other use came.
create or replace view spent_seeds as
with uses as (
    select seed, match_key,
           scheme = 'mersenne' or max(first_roll) over (partition by scheme) > 0 as may_run_on,
           first_roll = 0 and dice_fit and ending in ('finished', 'session') and (
               ending = 'finished' and not may_run_on
               or started_at < current_localtimestamp() - interval 30 days
           ) as is_over
    from stored_seeds
    left join seed_pairs using (path_key, match_name, seed_id)
    left join seed_checks using (match_id, seed_id, match_state)
    left join stored_matches using (match_key)
)
select seed
from uses
group by seed
having count(distinct match_key) = 1 and bool_and(coalesce(is_over, false));
