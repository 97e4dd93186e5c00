-- The latest days that have a match, newest first. A day in the future is a wrong clock.
-- Where most matches have no date, they are the days on which new files came.
with mostly as (select 2 * count(started_at) >= count(*) as is_dated from stored_matches),
days as (
    select started_at::date as day from stored_matches, mostly where is_dated
    union
    select seen_at::date from stored_files, mostly where status = 'ingested' and not is_dated
)
select day from days
where day <= $today + 1
order by day desc
limit $most;
