-- What the archive's fingerprint is a hash of.
select concat_ws(' ', fingerprint, match_length, started_at) as line
from stored_matches
where in_audit(started_at, $until)
union all
select concat_ws(' ', match_length, low_pr, high_pr, low_pr_luck, high_pr_luck,
                 winner_had_lower_pr, winner_had_better_luck)
from result_rows
where digest in (select digest from file_results)
order by line;
