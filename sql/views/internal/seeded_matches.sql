-- One row per stored match that has a checked seed. Where a row of seeds could mean several
-- matches, or a match has several rows, a seed that fits the dice outranks one that does not.
-- A list that agrees is only the site's word, so it cannot hide a difference from a real seed.
create or replace view seeded_matches as
with meant as (
    select match_key, match_id, seed_id, outcome, dice_fit, drawn, result
    from seed_pairs join seed_checks using (match_id, seed_id, match_state)
    qualify dice_fit or (
        not bool_or(dice_fit) over (partition by match_name, seed_id)
        and match_id = min(match_id) over (partition by match_name, seed_id)
    )
),
chosen as (
    select match_key, match_id, seed_id, outcome, drawn, result, scheme, seed, first_roll
    from meant join stored_seeds using (seed_id)
    qualify row_number() over (
        partition by match_key
        order by dice_fit desc, outcome = 'broken commitment' desc, scheme = 'list',
                 outcome = 'agrees' desc, outcome = 'differs' desc, commitment nulls last, seed_id
    ) = 1
)
select match_key, match_id, seed_id, started_at, outcome, result,
       -- One stream may run on through many matches. It is reused when it starts again.
       case when first_roll < max(first_roll + greatest(drawn, 1)) over earlier
            then arg_max(match_id, first_roll + drawn) over earlier end as reuses
from chosen join stored_matches using (match_key, match_id)
window earlier as (
    partition by scheme, seed order by first_roll, started_at, match_id
    rows between unbounded preceding and 1 preceding
);
