-- The number of simulated matches, or 0 if there are no others.
select count(*) from simulated_among_real;
