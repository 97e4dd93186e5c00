delete from seed_checks using incoming
where seed_checks.match_id = incoming.match_id and seed_checks.seed_id = incoming.seed_id;
