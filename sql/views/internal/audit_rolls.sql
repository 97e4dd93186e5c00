-- One row per written or hidden roll that the audit counts in the chosen matches. luck_bet_N is
-- what it adds to the log wealth of each bet on luck; a hidden roll takes the value that hurts the
-- bet most. With audit_off_the_bar, only rolls that are known not to come from the bar count.
-- Where the score and the cube allow luck beyond the bound, the bets on luck leave the roll out.
create or replace view audit_rolls as
with unbounded as (
    select match_key, game, turn, allows_large_luck from prospects where allows_large_luck
),
counted as (
    select *,
           not luck_failed and phase is not null and allows_large_luck is null as needs_luck,
           case when needs_luck then coalesce(luck, luck_min) end as low_value,
           case when needs_luck then coalesce(luck, luck_max) end as high_value,
           low_value > -6.25 and high_value < 6.25 as luck_in_bounds,
           case when luck_in_bounds then low_value end as least_luck,
           case when luck_in_bounds then high_value end as most_luck
    from dice_rolls
    join (from match_states semi join chosen_matches using (match_key)) using (match_key)
    left join unbounded using (match_key, game, turn)
    where not is_repeat and (getvariable('audit_off_the_bar') is null or not on_bar)
)
select * exclude (low_value, high_value, most_luck, allows_large_luck),
       ln(1 + 0.16 * least_luck) as luck_bet_0,
       ln(1 + 0.08 * least_luck) as luck_bet_1,
       ln(1 + 0.04 * least_luck) as luck_bet_2,
       ln(1 + 0.02 * least_luck) as luck_bet_3,
       ln(1 + 0.01 * least_luck) as luck_bet_4,
       ln(1 + 0.005 * least_luck) as luck_bet_5,
       ln(1 - 0.16 * most_luck) as luck_bet_6,
       ln(1 - 0.08 * most_luck) as luck_bet_7,
       ln(1 - 0.04 * most_luck) as luck_bet_8,
       ln(1 - 0.02 * most_luck) as luck_bet_9,
       ln(1 - 0.01 * most_luck) as luck_bet_10,
       ln(1 - 0.005 * most_luck) as luck_bet_11
from counted;
