from derive.prove.normal.budget import GiveUp


def integral(x, body):
    raise GiveUp("integral")
