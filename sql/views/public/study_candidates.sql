-- One row per logged match and per row of a results table, with the first reason that keeps it
-- out of the study. `exclusion` is NULL for a match in the study.
create or replace view study_candidates as
with endings as (
    select match_key,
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
sides as (
    select match_key, min(plies) as plies, count(pr) = 2 as has_pr, count(luck) = 2 as has_luck,
           min(pr) as low_pr,
           max(pr) as high_pr,
           -- The seat breaks a tie, so that the two sides are never the same player.
           first({seat: seat, luck: luck, opening_luck: opening_luck} order by pr, seat) as low,
           last({seat: seat, luck: luck, opening_luck: opening_luck} order by pr, seat) as high
    from player_totals
    group by match_key
),
logged as (
    select 'logged' as source, match_id, started_at, match_length, plies, low_pr, high_pr,
           low.luck as low_pr_luck,
           high.luck as high_pr_luck,
           winner = low.seat as winner_had_lower_pr,
           if(winner = low.seat, low.luck > high.luck, high.luck > low.luck)
               as winner_had_better_luck,
           low.opening_luck as low_pr_opening_luck,
           high.opening_luck as high_pr_opening_luck,
           case when match_length = 0 then 'money'
                when ending <> 'finished' then 'unfinished'
                when has_forfeit then 'forfeit'
                when starts_late or has_unknown_ending then 'incomplete_log'
                when not (has_pr and has_luck) then 'not_analysed'
                when has_early_resignation then 'early_resignation'
                when high_pr - low_pr < 1e-9 then 'pr_tie' end as exclusion
    from stored_matches
    join endings using (match_key)
    join sides using (match_key)
),
listed as (
    select 'results' as source, left(digest, 8) || ':' || row_number as match_id, match_length,
           low_pr, high_pr, low_pr_luck, high_pr_luck, winner_had_lower_pr, winner_had_better_luck,
           case when match_length = 0 then 'money' when low_pr = high_pr then 'pr_tie' end
               as exclusion
    from result_rows
    where digest in (select digest from file_results)
)
select source, match_id, started_at, match_length, plies, low_pr, high_pr, low_pr_luck,
       high_pr_luck, winner_had_lower_pr, winner_had_better_luck, low_pr_opening_luck,
       high_pr_opening_luck, exclusion
from (from logged union all by name from listed);
