"""eXtreme Gammon's own format, by the description at extremegammon.com/xgformat.aspx."""
