-- The removed matches of the same two players as a piece among these keys.
select match_key
from removed_matches
where list_sort(players) in (
    select list(name order by name)
    from seats join stored_matches using (match_key)
    where match_key in (select unnest($keys::varchar::integer[]))
      and (ending <> 'finished' or match_key in (
          select match_key from stored_games where game = 1 and score_0 + score_1 > 0
      ))
    group by match_key
);
