"""`pipeline init`: the first settings file, checks of the machine, and the lines for cron."""
