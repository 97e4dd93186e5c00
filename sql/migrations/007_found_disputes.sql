-- The disputes file that a run last found among the exports, as a file: URI. One row at most.
create table found_disputes (
    path varchar not null
);

-- On the first roll after a take: bit i is set if the i-th roll (11, 21, 22 ... 66) would have had
-- luck above zero. It comes last, since until the commit it fills the memory that joins need.
alter table turns add column if not exists lucky_rolls integer;
