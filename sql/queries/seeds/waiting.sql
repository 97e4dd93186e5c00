-- How many seeds belong to no stored match.
select count(distinct seed_id) from stored_seeds anti join seed_pairs using (seed_id);
