-- One row per seat in a match that led in a game with a result: the games in which its chance to
-- win reached 75%, how many of those it won, and how many were due. Due is the chance at the first
-- such moment. That chance is for a game played out, so where a pass or a resignation cut the game
-- short, what the ending handed to its winner is due as well.
with courses as (
    -- Seat 0's chances.
    select match_key, game,
           arg_min(chance, turn) filter (chance >= 0.75) as first_high,
           arg_min(chance, turn) filter (chance <= 0.25) as first_low,
           arg_max(chance, turn) as latest
    from (
        select match_key, game, turn, if(seat = 0, win_chance, 1 - win_chance) as chance
        from turns join chosen_matches using (match_key)
        where win_chance is not null
    )
    group by match_key, game
),
leads as (
    select match_key, seat, (winner = seat)::integer as won,
           if(seat = 0, first_high, 1 - first_low) as first_chance,
           if(ending = 'borne off', 0, won - if(seat = 0, latest, 1 - latest)) as handed
    from courses join stored_games using (match_key, game), (values (0), (1)) as sides (seat)
    where winner is not null and not is_repeat
)
select match_key, seat::tinyint as seat, count(*)::integer as games, sum(won)::integer as won,
       sum(first_chance + handed) as due
from leads
where first_chance is not null
group by match_key, seat;
