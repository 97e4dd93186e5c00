-- The engine's failures decide whose luck counts, so a match is stale when it gains or loses one.
-- So are the simulated matches, when the first real one comes or the last one goes.
insert into stale_sums
select match_key from match_states
where has_failure <> (match_key in (select match_key from analysis_failures))
   or (day = -1) <> (match_key in (from simulated_among_real));
