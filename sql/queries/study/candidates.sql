-- The period's candidates for the study. The rows of a results table have no dates, and are all
-- kept.
select * from study_candidates
where source = 'results' or in_period(started_at, $since, $until)
order by source, started_at, length(match_id), match_id;
