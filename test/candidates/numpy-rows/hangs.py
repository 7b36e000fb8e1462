"""Never returns."""


def rows(x):
    while True:
        pass
