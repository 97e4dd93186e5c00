-- A seat of each of the last names to be erased: that in the first match of theirs to be stored.
-- A restored archive has the name there, and nothing published tells it. They must fit in a stamp.
select arg_min(stand_in || '/' || seat, match_key)
from seats join stand_in_ids using (match_key)
where name in (select alias from forgotten_names)
group by name
order by length(name) desc, name desc
limit 40;
