-- The match with this id or, failing that, the matches that the site gives this number.
select match_key, match_id
from stored_matches
where match_id = lower(trim($match_id))
   or site_match_id in (trim($match_id), ltrim(trim($match_id), '#'))
qualify rank() over (order by match_id = lower(trim($match_id)) desc) = 1
order by match_id;
