-- One row per seed that a table of seeds has given, whether or not its match is stored.
create table stored_seeds (
    path_key varchar not null,
    match_name varchar not null,  -- the site's number, our id or the file's name, as written
    seed_id varchar not null,  -- a digest of the columns below
    scheme varchar not null,
    seed varchar not null,
    commitment varchar,
    mixed_key varchar,  -- from the seed and the players' contributions, which are not stored
    first_roll integer not null  -- how many rolls were drawn before the match
);

-- One row per seed and match that were compared.
create table seed_checks (
    match_id varchar not null,
    seed_id varchar not null,
    match_state varchar not null,  -- as in the view seed_pairs, when they were compared
    outcome varchar not null,
    dice_fit boolean not null,  -- the seed is this match's, whatever else is wrong
    drawn integer not null,  -- rolls used up, ties and skipped ones included
    result varchar not null  -- the Verification, as JSON
);
