-- A clue's kind moves out of the sign and the last bit of its hash, into a column.
create table clues_with_kinds as
select match_key,
       abs(clue) // 2 as clue,
       case when clue < 0 then 'short match''s label'
            when clue % 2 = 1 then 'label'
            else 'rolls' end as kind
from match_clues;

drop table match_clues;
alter table clues_with_kinds rename to match_clues;
