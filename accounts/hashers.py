from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2Hasher(Argon2PasswordHasher):
    """Django's default takes 100 MB for each sign-in, which a few at once would turn against a small host."""

    memory_cost = 19 * 1024
    time_cost = 3
    parallelism = 1
