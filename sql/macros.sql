-- Formulas that several views and queries share.

-- Performance Rating, from the total error in EMG.
create or replace macro pr(error, decisions) as 500 * error / nullif(decisions, 0);

-- Whether a match that started then is in a Period. Both days are included, NULL leaves that end
-- open, and an undated match is only in the period with two open ends.
create or replace macro in_period(started_at, since, until) as
    coalesce(since is null or started_at::date >= since::date, false)
    and coalesce(until is null or started_at::date <= until::date, false);

-- Whether an audit up to that day covers the match. Undated matches count in every audit.
create or replace macro in_audit(started_at, until) as
    coalesce(started_at::date <= until::date, true);
