-- What copy.sql needs, from the attached archive `seed`.
create temp macro draw(key, game, n, salt) as
    hash(hash(((key::bigint * 256 + game) * 4096 + n) * 4 + salt));
-- The nth roll of a game, from 0 to 35. The last six are the doubles, which an opening never is.
create temp macro outcome(key, game, n) as (draw(key, game, n, 0) % if(n = 1, 30, 36)::ubigint)::int;
create temp macro letter(key, game, n) as 'bdeghiklmnpqrstbdeghiklmnpqrstacfjou'[1 + outcome(key, game, n)];
-- The same as 10 * high + low, which these characters have as their codes, less 48.
create temp macro fresh_roll(key, game, n) as
    ascii('EOPYZ[cdefmnopqEOPYZ[cdefmnopq;FQ\gr'[1 + outcome(key, game, n)]) - 48;
-- Whether the other player wins a game's opening. Seat 0 is whoever won the first.
create temp macro is_swapped(key, game) as game > 1 and draw(key, game, 1, 1) % 2 = 1;
create temp macro pips_of(roll) as (roll // 10 + roll % 10) * if(roll % 11 = 0, 2, 1);
create temp macro uniform(key, game, n, salt) as (draw(key, game, n, salt) % 10001)::int / 10000 - 0.5;

-- n counts a game's rolls, the hidden one included.
create temp table seed_turns as
select *, count(*) filter (kind in ('roll', 'hidden'))
          over (partition by match_key, game order by turn) as n
from seed.turns
order by match_key, game, turn;

create temp table seed_games as
select *
from seed.stored_games left join (
    select match_key, game,
           list({n: if(kind = 'roll', n, null), action: trail[3 * turn - 2],
                 board: trail[3 * turn - 1:3 * turn]} order by turn) as tokens
    from seed_turns join seed.stored_games using (match_key, game)
    where kind <> 'hidden'
    group by all
) using (match_key, game)
order by match_key, game;
