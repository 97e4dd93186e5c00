-- The archive. No table has keys or indexes: on the per-roll table they double the file and run
-- out of memory, and anywhere they block migrations. The tests check the keys instead.
-- Seat 0 is the player who acts first in the match, wherever the file puts that player.

-- One row per file on disk, as it was when last read. Paths are keyed by hash, so that the key
-- outlives a name erased from the path.
create table scanned_files (
    source_key varchar not null,
    size bigint not null,  -- -1 asks for another try
    mtime_ns bigint not null,
    parser_version integer not null
);

-- One row per file or archive member.
create table stored_files (
    path_key varchar not null,
    source_key varchar not null,  -- the file on disk that holds it
    path varchar not null,
    status varchar not null,
    message varchar,
    line integer,
    format varchar,
    seen_at timestamp not null
);

-- One row per match that a file has held. The digest covers all that was read of it.
create table file_matches (
    path_key varchar not null,
    digest varchar not null,
    match_key integer not null
);

create table stored_matches (
    match_key integer not null,  -- internal: it depends on the order of arrival
    match_id varchar not null,
    fingerprint varchar not null,  -- of the dice and plays alone
    match_length smallint not null,
    started_at timestamp,
    has_time boolean not null,
    ending varchar not null,
    winner tinyint,
    crawford_rule boolean not null,
    jacoby boolean not null,
    site_match_id varchar,
    format varchar not null,
    met varchar not null  -- the match equity table behind cube errors and mwc_per_emg
);

-- Hashes that another copy of the match, or of one of its games, would share: Outline.clues().
create table match_clues (
    match_key integer not null,
    clue bigint not null
);

create table seats (
    match_key integer not null,
    seat tinyint not null,
    name varchar not null,
    rating double,  -- as the file gives it
    score integer not null  -- at the end
);

create table stored_games (
    match_key integer not null,
    game smallint not null,
    score_0 integer not null,  -- before the game
    score_1 integer not null,
    is_crawford boolean not null,
    ending varchar not null,
    winner tinyint,
    points integer not null,
    claimed_winner tinyint,  -- as the file writes the result
    claimed_points integer,
    final_cube smallint not null,
    ends_in_contact boolean,
    starter tinyint,
    rolls smallint not null,  -- written rolls, the opening and an unplayed one included
    dice varchar not null,  -- the rolls after the opening, a letter each: a is 11, b 21 ... u 66
    trail varchar not null,  -- three characters a turn: the roll or cube action, then the result
    is_repeat boolean not null,  -- the game also stands, at least as fully, in another match
    plies tinyint,  -- depth of the errors; NULL until decisions are analysed
    engine varchar,
    is_coarse boolean not null,  -- the analysis was rounded for print
    has_luck boolean not null,  -- every roll on a known board has its luck
    has_luck_range boolean not null,  -- so has the hidden roll, if there is one
    loser_chance double  -- to win the game, after its last analysed play
);

-- One row per roll or cube action, and one of kind 'hidden', without dice, for the roll that a
-- player may have seen before a game was resigned or abandoned.
create table turns (
    match_key integer not null,
    game smallint not null,
    turn smallint not null,  -- from 1, cube actions included
    seat tinyint not null,
    kind varchar not null,  -- roll, hidden, double, take or drop
    high_die tinyint,
    low_die tinyint,
    is_opening boolean not null,
    play varchar,  -- legal, illegal, missing, unchecked or unplayed
    steps varchar,  -- as in '25/22 3/0'
    setup varchar,  -- a board or cube that the file sets before this turn

    -- Known before the turn, for the player in `seat`.
    cube smallint not null,
    cube_side tinyint not null,  -- 1 owns the cube, -1 the opponent does, 0 centred
    lead integer not null,  -- own score minus the opponent's
    mwc_per_emg double not null,  -- in money play, the cube
    previous_roll tinyint,  -- the game's previous roll after the opening, as 10 * high + low
    after_opponent_double boolean not null,  -- that roll was a double, and the opponent's
    after_own_double boolean not null,  -- the roller's own previous roll was a double
    opening_roll tinyint,  -- on a game's second roll only, as 10 * high + low

    -- Known before the turn, and NULL once the board is lost.
    phase tinyint,  -- 0 contact, 1 race, 2 bear-off
    pips smallint,
    opponent_pips smallint,
    on_bar boolean,
    closed_points tinyint,  -- of the opponent's home board; bit d - 1 is set if a d cannot enter
    shot_dice tinyint,  -- bit d - 1 is set if a blot is d pips from one of the roller's checkers

    -- Analysis, in EMG. An error is NULL unless the decision counts towards PR.
    luck double,
    move_error double,
    cube_error double,
    no_double double,  -- for the player on roll, as is double_take, even on a take or a drop
    double_take double,
    win_chance double,  -- the mover's, after the play
    rolled_out boolean not null,
    luck_min double,  -- of a hidden roll's 21 values
    luck_max double
);

create table stored_warnings (
    match_key integer not null,
    game smallint,
    turn smallint,
    code varchar not null,
    message varchar not null
);

-- One row per match and depth at which the engine failed, so that it is not tried every night.
create table analysis_failures (
    match_key integer not null,
    plies tinyint not null,
    message varchar not null,
    failed_at timestamp not null
);

-- The rows of each distinct table of results, and the files that hold each table.
create table result_rows (
    digest varchar not null,
    row_number integer not null,
    match_length smallint not null,
    low_pr double not null,
    high_pr double not null,
    low_pr_luck double not null,
    high_pr_luck double not null,
    winner_had_lower_pr boolean not null,
    winner_had_better_luck boolean not null
);

create table file_results (
    path_key varchar not null,
    digest varchar not null
);

-- One row per erased name, kept as a hash so that old files can be read without bringing it back.
create table forgotten_names (
    name_hash varchar not null,
    name_length smallint not null,
    alias varchar not null
);
