-- Every name of a player or a file.
select name from seats union select parse_filename(path) from files;
