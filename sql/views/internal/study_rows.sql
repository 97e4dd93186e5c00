-- One row per logged match and per row of a results table, with the first reason that keeps it
-- out of the study. The columns that end in _mwc are the lower-PR player's. A results row has
-- the key -1.
create or replace view study_rows as
with endings as (
    select match_key,
           min(engine) as engine,
           bool_or(game = 1 and score_0 + score_1 > 0) as starts_late,
           bool_or(ending in ('unknown', 'unfinished')) as has_unknown_ending,
           bool_or(
               ending = 'resigned' and greatest(points, claimed_points) > 3 * final_cube::integer
           ) as has_forfeit,
           bool_or(
               ending = 'resigned'
               and ends_in_contact is not false
               and (loser_chance <= coalesce(getvariable('resign_chance')::double, 0.2)) is not true
           ) as has_early_resignation
    from stored_games
    group by match_key
),
with_gaps as (
    select match_key
    from stored_warnings
    where code in ('unknown_roll', 'missing_turn', 'missing_row', 'missing_games')
),
sides as (
    select match_key, seat, own_plies as plies, net_luck_mwc, skill_mwc,
           own_pr is not null and other_pr is not null as has_pr,
           own_luck is not null and other_luck is not null as has_luck,
           own_pr as low_pr,
           coalesce(other_pr, own_pr) as high_pr,
           own_luck as low_pr_luck,
           other_luck as high_pr_luck,
           own_opening_luck as low_pr_opening_luck,
           other_opening_luck as high_pr_opening_luck
    from luck_and_skill
    -- The seat breaks a tie, so that the two sides are never the same player.
    where (coalesce(own_pr, 'inf'), seat) < (coalesce(other_pr, 'inf'), 1 - seat)
),
beforehand as (
    select match_key, sum(luck_beforehand) as luck_beforehand
    from seat_luck_beforehand
    group by match_key
),
logged as (
    select 'logged' as source, match_key, match_id, started_at, match_length, plies, engine,
           low_pr, high_pr, low_pr_luck, high_pr_luck, low_pr_opening_luck, high_pr_opening_luck,
           winner = seat as winner_had_lower_pr,
           if(winner = seat, low_pr_luck > high_pr_luck, high_pr_luck > low_pr_luck)
               as winner_had_better_luck,
           case when has_pr and has_luck then coalesce(luck_beforehand, 0) end
               as high_pr_beforehand_luck,
           high_pr_luck - high_pr_opening_luck - high_pr_beforehand_luck as high_pr_hindsight_luck,
           net_luck_mwc, skill_mwc,
           case when match_length = 0 then 'money'
                when ending <> 'finished' then 'unfinished'
                when has_forfeit then 'forfeit'
                when starts_late or has_unknown_ending or match_key in (from with_gaps)
                    then 'incomplete_log'
                when not (has_pr and has_luck) then 'not_analysed'
                when has_early_resignation then 'early_resignation'
                when high_pr - low_pr < 1e-9 then 'pr_tie' end as exclusion
    from stored_matches
    join endings using (match_key)
    join sides using (match_key)
    left join beforehand using (match_key)
),
listed as (
    select 'results' as source, -1 as match_key,
           left(digest, 8) || ':' || row_number as match_id, match_length,
           low_pr, high_pr, low_pr_luck, high_pr_luck, winner_had_lower_pr, winner_had_better_luck,
           case when match_length = 0 then 'money' when low_pr = high_pr then 'pr_tie' end
               as exclusion
    from result_rows
    where digest in (select digest from file_results)
)
from logged union all by name from listed;
