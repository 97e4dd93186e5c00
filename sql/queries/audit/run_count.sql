-- How many runs of 20 rolls the archive holds.
select coalesce(sum(greatest(strlen(dice) - 19, 0)), 0) from stored_games;
