-- One row per roll after the opening that the audit counts in the chosen matches, with the search's
-- contexts, sides and scores. A side is 1 if it is the roller's, and -1 if it is the opponent's.
create or replace view search_rolls as
with games as (
    select match_key, game, dice, match_length,
           match_length - greatest(score_0, score_1) as least_away,
           match_length - least(score_0, score_1) as most_away,
           lag(g.winner) over (partition by match_key order by game) as last_winner
    from stored_games as g
    join chosen_matches using (match_key)
    join stored_matches using (match_key)
),
lettered as (
    select *,
           uncertain(hitting_rolls) as hitting,
           uncertain(stuck_rolls) as stuck,
           uncertain(escaping_rolls) as escaping,
           nullif(dice[roll_number], '') as letter,
           case when roll_number > 1 then dice[roll_number - 1] end as before_1,
           case when roll_number > 2 then dice[roll_number - 2] end as before_2,
           case when roll_number > 3 then dice[roll_number - 3] end as before_3,
           case when roll_number > 4 then dice[roll_number - 4] end as before_4
    from audit_rolls
    join (from prospects semi join chosen_matches using (match_key)) using (match_key, game, turn)
    join games using (match_key, game)
)
select day, block, is_hidden,
       case phase when 0 then 'contact' when 1 then 'no-contact' when 2 then 'no-contact' end
           as contact,
       case when phase > 0 and checkers <= 4 then 'last-checkers'
            when on_bar then 'on-bar'
            when shot_dice > 0 then 'direct-shot'
            when has_indirect_shot then 'indirect-shot' end as situation,
       is_primed, opponent_on_bar,
       phase = 0 and bit_count(closed_points) >= 4 as faces_strong_board,
       roll_number <= 4 as is_early,
       coalesce(ways_of_letter(before_1) = 1, false) as follows_double,
       least(cube, 4) as cube,
       match_length > 0 and least_away = 1 as is_one_away,
       match_length > 0 and most_away <= cube as is_deciding,
       game = 1 as is_first_game,
       case when match_length = 0 then 'money'
            when match_length = 1 then 'to-1'
            when match_length <= 3 then 'to-2-or-3'
            when match_length <= 5 then 'to-4-or-5'
            when match_length <= 7 then 'to-6-or-7'
            else 'to-8-or-more' end as length,

       -score_side as trailer_side,
       sign(pips - 4 - opponent_pips) as behind_side,
       cube_side as owner_side,
       case when last_winner = seat then -1 when last_winner <> seat then 1 end as loser_side,

       -- Each event's ways out of 36, and whether it came about.
       ways_of_rolls(hitting) as "hits.ways", is_among(roll, hitting) as "hits.success",
       ways_of_rolls(stuck) as "stuck.ways", is_among(roll, stuck) as "stuck.success",
       ways_of_rolls(escaping) as "escapes.ways", is_among(roll, escaping) as "escapes.success",
       ways_of_letter(before_1) as "same-1.ways", letter = before_1 as "same-1.success",
       ways_of_letter(before_2) as "same-2.ways", letter = before_2 as "same-2.success",
       ways_of_letter(before_3) as "same-3.ways", letter = before_3 as "same-3.success",
       ways_of_letter(before_4) as "same-4.ways", letter = before_4 as "same-4.success",
       lately_ways, lately_score, lately_total, lately_squares, lately_most,
       is_double, roll_pips, needs_luck, least_luck, columns('luck_bet_.*')
from lettered;
