-- The version of the tables, and the digests of what follows from them.
from schema_version order by version desc;
