-- How many of the group's accounts have no match in the archive.
select count(distinct account)
from (select unnest(getvariable('audit_group_names')::varchar[]) as account)
where account not in (select player from seated_players);
