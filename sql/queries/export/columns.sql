-- A table's columns, and whether each can hold only a number, a truth value or a time.
select column_name, data_type ~ '(U?(TINY|SMALL|BIG)INT|U?INTEGER|FLOAT|DOUBLE|BOOLEAN|DATE|TIMESTAMP)(\[\d*\])?'
from duckdb_columns()
where database_name = current_database() and table_name = $table
order by column_index;
