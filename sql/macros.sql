-- Formulas that several views and queries share.

-- Performance Rating, from the total error in EMG.
create or replace macro pr(error, decisions) as 500 * error / nullif(decisions, 0);

-- Whether a match that started then is in a Period. Both days are included, NULL leaves that end
-- open, and an undated match is only in the period with two open ends.
create or replace macro in_period(started_at, since, until) as
    coalesce(since is null or started_at::date >= since::date, false)
    and coalesce(until is null or started_at::date <= until::date, false);

-- Whether an audit up to that day covers the match. Undated matches count in every audit.
create or replace macro in_audit(started_at, until) as
    coalesce(started_at::date <= until::date, true);

-- A day as Python's ordinal, or 0 for an undated match, which so comes before all others.
create or replace macro day_number(started_at) as
    coalesce(started_at::date - date '0001-01-01' + 1, 0)::integer;

-- The sums by day are kept apart for each block of keys, so that rewriting a day costs little even
-- where a great many matches have that day, or none.
create or replace macro block_of(match_key) as (match_key // 2048)::integer;

-- The ways out of 36 to enter against one to five closed points, and to roll a direct shot.
create or replace macro ways_to_enter(on_bar, closed_points) as
    case when on_bar and closed_points between 1 and 62
         then 36 - bit_count(closed_points) * bit_count(closed_points) end;
create or replace macro ways_to_hit(on_bar, shot_dice) as
    case when not on_bar and shot_dice > 0
         then 36 - (6 - bit_count(shot_dice)) * (6 - bit_count(shot_dice)) end;

-- Whether either die is among the faces whose bits are set.
create or replace macro shows(high_die, low_die, faces) as
    ((1::tinyint << (high_die - 1)) | (1::tinyint << (low_die - 1))) & faces <> 0;

-- Whether the audit that set_scope has set up covers the day with that number.
create or replace macro is_covered(day) as
    day = 0 or (day >= day_number(getvariable('audit_start'))
                and day <= coalesce(nullif(day_number(getvariable('audit_until')), 0), day));

-- The ways out of 36 of the rolls whose bits are set: bit i is the i-th of 11, 21, 22 ... 66. The
-- constant has the bits of the six doubles, which come up one way and not two.
create or replace macro ways_of_rolls(rolls) as 2 * bit_count(rolls) - bit_count(rolls & 1065509);
create or replace macro is_among(roll, rolls) as
    (rolls >> (roll // 10 * (roll // 10 - 1) // 2 + roll % 10 - 1)) & 1 = 1;

-- Such rolls, or NULL if they are none or all 21.
create or replace macro uncertain(rolls) as nullif(nullif(rolls, 0), 2097151);

-- The ways of a roll, from its letter in stored_games.dice.
create or replace macro ways_of_letter(letter) as 2 - contains('acfjou', letter)::integer;
