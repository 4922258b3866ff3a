from derive.prove.normal.budget import GiveUp


def limit(*a):
    raise GiveUp("integral")
