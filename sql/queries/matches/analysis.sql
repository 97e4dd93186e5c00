-- How far one match's analysis has come.
select analysis from matches where match_id = $match_id;
