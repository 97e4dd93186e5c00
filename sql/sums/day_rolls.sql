-- One row per day, block and context that the roll itself tells, and another for the hidden rolls:
-- sums over the rolls after the opening.
with kinds as (
    select day, block, is_hidden, phase, on_bar, score_side, cube_side, race_side,
           pips < 2 * opponent_pips and opponent_pips < 2 * pips as is_open,
           sign(pips - 4 - opponent_pips) as pip_side,
           chance_side, error_side,
           count(*) as rolls,
           sum(is_double::integer) as doubles,
           sum(roll_pips) as total_pips,
           sum(roll_pips * roll_pips) as pips_squared,
           sum(needs_luck::integer) as luck_needed,
           count(least_luck) as luck_rolls,
           sum((not luck_in_bounds)::integer) as luck_faults,
           sum(least_luck) as luck,
           sum(columns('luck_bet_.*'))
    from audit_rolls join so_far using (match_key, game, turn)
    where not is_opening
    group by all
),
named as (
    select *, unnest([
        'all',
        case phase when 0 then 'contact' when 1 then 'race' when 2 then 'bear-off' end,
        case when on_bar then 'on-bar' end,
        case score_side when -1 then 'trailing' when 1 then 'leading' end,
        case cube_side when 1 then 'own-cube' when -1 then 'opponent-cube' end,
        case race_side when 1 then 'race-ahead' when -1 then 'race-behind' end,
        case race_side * is_open::integer when 1 then 'open-ahead' when -1 then 'open-behind' end,
        case pip_side when 1 then 'pips-behind' when -1 then 'pips-ahead' end,
        case chance_side when 1 then 'losing' when -1 then 'winning' end,
        case error_side when 1 then 'worse' when -1 then 'better' end
    ]) as context
    from kinds
)
select day, block, context, is_hidden,
       sum(rolls)::integer as rolls,
       sum(doubles)::integer as doubles,
       sum(total_pips)::bigint as pips,
       sum(pips_squared)::bigint as pips_squared,
       sum(luck_needed)::integer as luck_needed,
       sum(luck_rolls)::integer as luck_rolls,
       sum(luck_faults)::integer as luck_faults,
       sum(columns('^luck$|luck_bet_.*'))
from named
where context is not null
group by all;
