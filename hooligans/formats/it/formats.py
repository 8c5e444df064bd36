# Django's own formats capitalise the month, which Italian doesn't.
DATE_FORMAT = "j b Y"
DATETIME_FORMAT = "j b Y, H:i"
