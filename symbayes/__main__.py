"""`python -m symbayes`"""

from symbayes.cli import program

if __name__ == "__main__":
    program()
