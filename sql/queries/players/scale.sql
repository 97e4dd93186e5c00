-- The squares of luck and of net luck in the period's ledger: for one-point matches, and the longer.
select match_length = 1 as is_one_point, count(*), sum(match_length),
       sum(luck_0 * luck_0 + luck_1 * luck_1) / 2, sum((luck_0 - luck_1) ** 2)
from ledger_matches
where in_period(started_at, $since, $until)
group by is_one_point;
