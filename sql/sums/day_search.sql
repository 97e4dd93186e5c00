-- One row per day, block, context and selection of the search, and another for the hidden rolls.
-- The rolls are added up before each of the two steps that multiply them.
with kinds as (
    select day, block, is_hidden, contact, situation, is_primed, opponent_on_bar, faces_strong_board,
           is_early, follows_double, cube, is_one_away, is_deciding, is_first_game, length,
           trailer_side, behind_side, owner_side, loser_side,
           count(*)::double as rolls,
           sum(is_double::integer)::double as doubles,
           sum(roll_pips)::double as pips,
           sum(roll_pips * roll_pips)::double as pips_squared,
           sum(needs_luck::integer)::double as luck_needed,
           count(least_luck)::double as luck_rolls,
           sum(least_luck) as luck,
           sum(columns('luck_bet_')),
           count(columns('(.*)\.ways'))::double as "\1.chances",
           sum(columns('(.*)\.success')::double) as "\1.successes",
           sum(columns('(.*)\.ways')::double) as "\1.ways",
           sum(columns('(.*)\.ways') * (36::double - columns('(.*)\.ways'))) as "\1.variance",
           -- How often this score was above zero, and then its own sums, in quarters.
           sum((lately_ways > 0)::double) as "lately.chances",
           sum((lately_score > 0)::double) as "lately.successes",
           sum(columns('lately_(ways|score|total|most)')::double) as "lately.\1",
           sum(36 * lately_squares - lately_total::double * lately_total) as "lately.variance"
    from search_rolls
    group by all
),
contexts as (
    select day, block, is_hidden, context, trailer_side, behind_side, owner_side, loser_side,
           sum(columns('\.|^(rolls|doubles|pips|luck)'))
    from (
        select *, unnest([
            'any', contact, situation, length,
            case when is_primed then 'primed' end,
            case when opponent_on_bar then 'opponent-on-bar' end,
            case when faces_strong_board then 'strong-board' end,
            case when is_early then 'first-rolls' end,
            case when follows_double then 'after-double' end,
            case cube when 1 then 'cube-1' when 2 then 'cube-2' when 4 then 'cube-4' end,
            case when is_one_away then 'one-away' end,
            case when is_deciding then 'deciding' end,
            case when is_first_game then 'first-game' end
        ]) as context
        from kinds
    )
    where context is not null
    group by all
)
select day, block, context, selection, is_hidden, sum(columns('\.|^(rolls|doubles|pips|luck)'))
from (
    select *, unnest([
        'everyone',
        case trailer_side when 1 then 'trailer' when -1 then 'leader' end,
        case behind_side when 1 then 'behind' when -1 then 'ahead' end,
        case owner_side when 1 then 'owner' when -1 then 'not-owner' end,
        case loser_side when 1 then 'last-loser' when -1 then 'last-winner' end
    ]) as selection
    from contexts
)
where selection is not null
group by all;
