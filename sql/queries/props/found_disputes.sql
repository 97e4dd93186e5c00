-- The disputes file that a run last found.
select path from found_disputes;
