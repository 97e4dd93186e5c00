-- How far one match's analysis has come.
select analysis from match_analysis where match_key = $key;
