-- The chosen players' latest matches among the chosen ones, and any older one with one of these keys.
with latest as (
    select player, match_key, seat, score, match_id, site_match_id, started_at, match_length, winner,
           row_number() over (
               partition by player
               order by started_at desc nulls last, fingerprint desc, match_id desc, seat
           ) as place
    from chosen_seats join stored_matches using (match_key)
    qualify place <= $most or match_key in (select unnest($also::varchar::integer[]))
)
select own.player, match_id, site_match_id, started_at, match_length, other.player as opponent,
       own.score, other.score as opponent_score, winner = own.seat as won, pr, luck, plies, dice
from latest as own
join seated_players as other on other.match_key = own.match_key and other.seat <> own.seat
join player_totals as t on t.match_key = own.match_key and t.seat = own.seat
left join match_stories as story on story.match_key = own.match_key and story.seat = own.seat
order by own.player, place;
