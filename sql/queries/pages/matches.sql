-- The newest $most matches and those with these ids, leaving out the matches of private players.
with public as not materialized (
    from stored_matches
    where match_key not in (
        select match_key from seated_players where list_contains($private::varchar[], player)
    )
)
(
    select match_id, match_key from public
    order by started_at desc nulls last, fingerprint desc, match_id desc
    limit $most
)
union
select match_id, match_key from public
where match_id in (select unnest(string_split($ids, ' ')));
