-- One row per day that has games played to the last checker.
select day, sum(games)::double as games, sum(pips)::double as pips
from day_games
where is_covered(day)
group by day
order by day;
