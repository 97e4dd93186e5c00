-- How many matches lack PR or luck because the engine failed on them.
select count(*) from match_analysis where analysis = 'failed';
