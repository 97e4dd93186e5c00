-- How many matches each engine has analysed.
select engine, count(distinct match_key) as matches
from stored_games
where plies is not null and engine is not null
group by engine
order by matches desc, engine;
