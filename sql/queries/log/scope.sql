-- The first and the last day of the audit that was run last on this connection.
select getvariable('audit_start')::date, getvariable('audit_until')::date;
