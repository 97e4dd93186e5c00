-- How many matches have each length as their longest run of doubles, and of dances.
with longest as (
    select kind, max(streak) + 1 as length
    from streak_sums
    where grew > 0
    group by match_key, kind
)
select kind, length, count(*) from longest group by kind, length;
