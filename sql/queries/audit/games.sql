-- One row per day that has games played to the last checker.
select day, sum(columns('games|pips'))::double from day_games where is_covered(day) group by day;
