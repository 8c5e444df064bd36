"""The real settings, plus the empty view that a poll is measured against."""

from hooligans.settings import *  # noqa: F403

ROOT_URLCONF = "benchmark_world"
