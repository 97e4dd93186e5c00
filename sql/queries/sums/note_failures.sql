-- The engine's failures decide whose luck counts, so a match is stale when it gains or loses one.
insert into stale_sums
select match_key from match_states
where has_failure <> (match_key in (select match_key from analysis_failures));
