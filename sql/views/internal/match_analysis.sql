-- One row per match: how far its analysis has come.
create or replace view match_analysis as
with coverage as (
    select match_key,
           coalesce(bool_and(plies is not null) filter (rolls > 0), true) as has_errors,
           min(plies) filter (rolls > 0) as least_plies,
           min(engine) as engine,
           bool_and(has_luck) as has_luck,
           bool_and(has_luck_range) as has_luck_range,
           bool_and(has_lucky_rolls) as has_lucky_rolls
    from stored_games
    group by match_key
),
failures as (
    select match_key, min(plies) as failed_plies, arg_min(message, plies) as failure
    from analysis_failures
    group by match_key
)
select match_key, has_errors, has_luck, has_luck_range, has_lucky_rolls, engine,
       failed_plies, failure,
       not (has_errors and has_luck and has_luck_range and has_lucky_rolls) as needs_engine,
       case when has_errors then least_plies end as plies,
       case when has_errors and has_luck then 'analysed'
            when failed_plies is not null then 'failed'
            else 'waiting' end as analysis
from coverage left join failures using (match_key);
