-- The games of the audit's days whose rolls it does not count as the log shows them: the repeats,
-- with all their rolls, and those that have no opening, with their first.
select is_repeat, started_at::date,
       if(is_repeat, regexp_replace(regexp_replace(trail, '(.)..', '\1', 'g'), '[XYZ]', '', 'g'),
          dice[:1])
from stored_games join audit_matches using (match_key)
where is_repeat or (rolls > 0 and rolls = strlen(dice));
