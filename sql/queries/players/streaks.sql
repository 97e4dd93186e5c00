-- Sums over the chances to extend a run in the chosen matches: the chosen players' own, and their
-- opponents'. With no player chosen: the own runs of all whose names are not shared.
select player, runs.seat = own.seat as is_own, kind, streak,
       sum(chances)::double as chances, sum(ways) / 36 as expected,
       sum(ways_squared) / 1296 as squares, sum(grew)::double as grew
from chosen_seats as own join streak_sums as runs using (match_key)
where getvariable('chosen_players') is not null or (is_own and not is_shared)
group by all;
