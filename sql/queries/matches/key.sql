-- The match with this id, or published under it, or, failing that, the matches that the site gives this number.
select match_key, match_id
from stored_matches
where match_id = lower(trim($match_id))
   or match_key in (select match_key from stand_in_ids where stand_in = lower(trim($match_id)))
   or site_match_id in (trim($match_id), ltrim(trim($match_id), '#'))
qualify rank() over (order by match_id = lower(trim($match_id)) desc) = 1
order by match_id;
