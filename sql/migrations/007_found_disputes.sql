-- The disputes file that a run last found among the exports, as a file: URI. One row at most.
create table found_disputes (
    path varchar not null
);
