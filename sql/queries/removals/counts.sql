select (select count(distinct alias) from forgotten_names) as erased,
       (select count(*) from removed_matches) + (select count(*) from removed_files) as removed;
