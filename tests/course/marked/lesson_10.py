def scanner(light):
    def rule(t):
        if (yield t.lot("scanner", ["on", "off"])) == light:
            t.show("bag:p0", 1)

    return rule


def broken(anything):
    return anything.no_such_thing


ANSWERS = [
    (["20%", "a fifth"], [("1/3", "before the traveller moved"), ("1/6", "divide"), (0.9, "too high")]),
    (
        [scanner("on")],
        [(scanner("off"), "does not know"), (lambda t: t.show("bag:p0", 1), "chance step"), (broken, "no_such_thing")],
    ),
    (["a third", 0.33], [(0.25, "officer indifferent"), (1, "3.00")]),
]
