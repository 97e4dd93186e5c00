-- One row per simulated match, if the archive has real ones too. The verdict and the study leave
-- these out: their fair dice would dilute a fault of the site's.
create or replace view simulated_among_real as
select match_key from stored_matches
where is_simulated and exists (from stored_matches where not is_simulated);
