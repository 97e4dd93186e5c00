-- Clues come from the dice alone, so that a copy is found under another name or with a slip.
-- This is Outline.clues() for the matches that are stored already.
create temporary table game_dice as
select match_key, game,
       regexp_replace(regexp_replace(trail, '(.)..', '\1', 'g'), '[XYZ]', '', 'g') as dice
from stored_games;

-- A window, because a grouped list cannot spill to disk.
create temporary table match_dice as
select match_key, started_at, array_to_string([each.dice for each in list_sort(games)], '') as dice
from (
    select match_key, list({game: game, dice: dice}) over (partition by match_key) as games
    from game_dice
    qualify game = min(game) over (partition by match_key)
)
join stored_matches using (match_key);

delete from match_clues
where kind = 'rolls' and match_key in (select match_key from match_dice where length(dice) >= 8);

insert into match_clues
select distinct match_key, ('0x' || md5(fact)[:15])::bigint, 'rolls'
from (
    select match_key, dice[:8] as fact from game_dice where length(dice) >= 8
    union all
    select match_key, unnest([dice[:8], dice[9:16], dice[-8:]]) from match_dice
    where length(dice) >= 16
    union all
    select match_key, unnest([dice[:8], dice[-8:]]) from match_dice
    where length(dice) between 8 and 15
    union all
    select match_key, dice || ' ' || coalesce(started_at::date::varchar, '') from match_dice
    where length(dice) between 1 and 7
);

drop table game_dice;
drop table match_dice;

-- One row per match that a readable file had to leave out.
create table left_out_matches (
    path_key varchar not null,
    line integer,
    message varchar not null
);

-- All the rows of each distinct table of results. From now on result_rows has those that count.
create table table_rows as from result_rows;

-- One row per match that the admin took out. Its key is negative, and it keeps its rows in
-- file_matches and match_clues, so that its copies are still recognised.
create table removed_matches (
    match_key integer not null,
    match_id varchar not null,
    reason varchar not null,
    removed_at timestamp not null,
    players varchar[] not null,
    content blob not null  -- the match with its analysis, as compressed JSON
);

-- One row per file that the admin took out and that holds no matches: a table, or a rejected file.
create table removed_files (
    path_key varchar not null,
    table_rows integer not null,
    reason varchar not null,
    removed_at timestamp not null
);

-- Has a row from the moment that a name is erased until the file is rewritten without its bytes.
create table pending_rewrites (
    alias varchar not null
);
