-- For each game of the chosen matches: what one EMG is worth at each of its turns.
select match_key, game, list(mwc_per_emg order by turn)
from turns join chosen_matches using (match_key)
where match_key between $first and $last and kind <> 'hidden'
group by match_key, game;
