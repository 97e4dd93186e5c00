-- The seeds and matches that were never compared, or not since the match changed.
with settled as (
    -- A result without the key `generator` tried only one of `mersenne`'s two.
    from seed_checks
    where outcome <> 'no fit' or not contains(result, '"scheme":"mersenne"')
       or contains(result, '"generator":')
)
select distinct match_key, match_id, match_state, seed_id,
       scheme, seed, commitment, mixed_key, first_roll
from seed_pairs join stored_seeds using (path_key, match_name, seed_id)
anti join settled using (match_id, seed_id, match_state)
order by match_key, seed_id;
