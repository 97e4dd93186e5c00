-- For very lucky and for very unlucky rolls: their share of the archive's rolls with a luck value,
-- and how many times the binomial variance their number has, for one side in one match.
with sides as (
    unpivot (select luck_rolls, jokers, anti_jokers from seat_dice where luck_rolls > 0 and not is_repeat)
    on jokers, anti_jokers into name kind value found
),
shares as (
    select kind, sum(found) / sum(luck_rolls) as share from sides group by kind
)
select kind, share,
       greatest(sum((found - share * luck_rolls) ** 2) / sum(luck_rolls * share * (1 - share)), 1)
from sides join shares using (kind)
where share > 0 and share < 1
group by kind, share;
