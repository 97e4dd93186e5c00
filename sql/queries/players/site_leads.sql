-- The archive's leads that were won, over those that were due.
select sum(won) / nullif(sum(due), 0) from seat_leads;
