-- How many of the incoming seeds no file has given before.
select count(*) from incoming anti join stored_seeds using (match_name, seed_id);
