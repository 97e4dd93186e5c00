-- One row per run of 20 rolls in a suspect's game, in the letters of stored_games.dice. To save
-- memory, audit_passes splits the runs by their hash and audit_pass picks one part.
create or replace view audit_runs as
with starts as (
    select match_key, game, dice, unnest(range(1, strlen(dice) - 18)) as position
    from stored_games semi join replay_suspects using (match_key) join match_states using (match_key)
    where not is_repeat and is_covered(day)
),
runs as (
    select match_key, game, position, substring(dice, position, 20) as run,
           case when position > 1 then ascii(substring(dice, position - 1, 1)) else 0 end::utinyint
               as letter_before
    from starts
)
select match_key, game, position, run, letter_before, hash(run) as run_hash
from runs
where hash(run) % coalesce(getvariable('audit_passes'), 1)::ubigint
      = coalesce(getvariable('audit_pass'), 0)::ubigint;
