-- How many seats each player has, in the order of their numbers.
select count(*) from covered_seats where number is not null group by number order by number;
