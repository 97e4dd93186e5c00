-- For each `incoming` removal that the database does not know, the stored match that it meant. Its
-- id may be another by now, if one of its players was renamed or erased before it was read again.
with lost as (
    select match_id::varchar as noted_id, fingerprint::varchar as fingerprint,
           started_at::timestamp as started_at
    from incoming
    where match_id not in (select match_id from removed_matches)
),
found as (
    select noted_id, match_key, match_id from lost join stored_matches on noted_id = match_id
    union all
    select noted_id, match_key, match_id
    from lost join stored_matches using (fingerprint)
    where lost.started_at is not distinct from stored_matches.started_at
)
select noted_id, match_key, match_id
from found
qualify row_number() over (partition by noted_id order by noted_id = match_id desc, match_id) = 1;
