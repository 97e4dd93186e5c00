-- One row per written or hidden roll after an opening: what the 21 rolls could have done.
create table prospects (
    match_key integer not null,
    game smallint not null,
    turn smallint not null,
    roll_number smallint not null,  -- its place in stored_games.dice
    allows_large_luck boolean not null,  -- the score and the cube allow luck beyond ±6.25

    -- NULL once the board is lost. Bit i of a mask stands for the i-th roll (11, 21, 22 ... 66).
    hitting_rolls integer,  -- that reach a blot
    stuck_rolls integer,  -- that reach no point
    escaping_rolls integer,  -- that reach the 17-point or nearer, from the 18-point or beyond
    checkers tinyint,  -- of the roller, not yet borne off
    has_indirect_shot boolean,  -- not on the bar, and the nearest blot is 7 to 12 pips away
    is_primed boolean,  -- behind four closed points in a row
    opponent_on_bar boolean,

    -- Each roll scores 0 to 4 for how often it is among the roller's last 18 in the match.
    lately_score tinyint,  -- of the roll that came; NULL if it is hidden
    lately_ways tinyint not null,  -- of the 36 outcomes, those that score at all
    lately_total tinyint not null,  -- the sum of their scores
    lately_squares smallint not null,
    lately_most tinyint not null
);

-- The matches whose rows in `prospects` are still to be written.
create table missing_prospects as select match_key from stored_matches;
