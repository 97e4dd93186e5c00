-- The rolls that moved one match's chances most.
select game, turn, seat, luck, luck * mwc_per_emg as swing
from turns
where match_key = $key and kind = 'roll' and luck <> 0
order by abs(swing) desc, game, turn
limit $most;
