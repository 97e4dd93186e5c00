-- The rows that a file's new rows replace. One that has merely left the file stays, since a site
-- may write each day's seeds over the last, unless it was a slip: it did not fit its match, or it
-- found none and its seed is now given for another.
delete from stored_seeds
where rowid in (
    with tried as (
        select match_name, seed_id, bool_or(dice_fit) as dice_fit
        from seed_pairs join seed_checks using (match_id, seed_id, match_state)
        group by match_name, seed_id
    )
    select stored_seeds.rowid
    from stored_seeds left join tried using (match_name, seed_id)
    where path_key = $path_key
      and (match_name in (select match_name from incoming)
           or coalesce(not dice_fit, seed_id in (select seed_id from incoming)))
);
