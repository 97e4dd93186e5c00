-- `ingest.encoding` when the file was read. Under another, it is read again.
alter table scanned_files add column encoding varchar default 'windows-1252';
