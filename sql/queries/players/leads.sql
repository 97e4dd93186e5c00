-- The chosen players' leads in the chosen matches, and their opponents'.
select player, leads.seat = own.seat as is_own, sum(games), sum(won), sum(due)
from chosen_seats as own join seat_leads as leads using (match_key)
group by player, is_own;
