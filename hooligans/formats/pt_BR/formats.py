# Django's own formats capitalise the month, which Portuguese doesn't.
DATE_FORMAT = r"j \d\e b. \d\e Y"
DATETIME_FORMAT = r"j \d\e b. \d\e Y, H:i"
