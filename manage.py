#!/usr/bin/env python3
from hooligans.cli import main

if __name__ == "__main__":
    main()
