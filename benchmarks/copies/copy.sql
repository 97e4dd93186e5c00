-- Add one copy of the seed to an archive of the baseline's, with keys from $shift, and $days older.
-- It has its own players, dice, luck and winners of openings, so its dice are fair and replay
-- nothing. Its plays and results no longer fit them.
insert into stored_matches
select * replace (match_key + $shift as match_key,
                  left(md5(match_id || $shift), 12) as match_id,
                  md5(fingerprint || $shift) as fingerprint,
                  started_at - to_days($days) as started_at)
from seed.stored_matches;

insert into match_clues
select match_key + $shift, (hash(hash(clue) // 2 + $shift) >> 4)::bigint, kind
from seed.match_clues;

insert into seats
with numbered as (
    select *, match_key + $shift as key,
           (draw(key, 0, 0, 1) % 5000 + seat * (1 + draw(key, 0, 0, 2) % 4999)) % 5000 as player
    from seed.seats
)
select key, seat, 'player-' || player, 1300 + player % 500, score from numbered;

insert into stored_games
select * exclude (tokens, key) replace (
    key as match_key, xor(starter, is_swapped(key, game)::tinyint) as starter,
    coalesce(list_aggr([letter(key, game, n) for n in range(2, rolls + 1)], 'string_agg', ''), '') as dice,
    coalesce(list_aggr([if(t.n is null, t.action, letter(key, game, t.n)) || t.board for t in tokens],
                       'string_agg', ''), '') as trail)
from (select *, match_key + $shift as key from seed_games);

insert into turns
with rolled as (
    select *, match_key + $shift as key,
           if(kind = 'roll', fresh_roll(key, game, n), null) as roll,
           if(previous_roll is null, null, fresh_roll(key, game, n - 1)) as before
    from seed_turns
)
select * exclude (n, key, roll, before) replace (
    key as match_key, xor(seat, is_swapped(key, game)::tinyint) as seat,
    if(is_swapped(key, game), -lead, lead) as lead, roll // 10 as high_die, roll % 10 as low_die,
    before as previous_roll,
    coalesce(before % 11 = 0, false) as after_opponent_double,
    kind in ('roll', 'hidden') and n > 3 and fresh_roll(key, game, n - 2) % 11 = 0 as after_own_double,
    if(opening_roll is null, null, fresh_roll(key, game, 1)) as opening_roll,
    round(0.01 * (pips_of(roll) - if(n = 1, 7, 49 / 6)) + 0.4 * uniform(key, game, n, 3), 5) as luck)
from rolled;
