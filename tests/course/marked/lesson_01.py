ANSWERS = [
    (
        ["deal goat / goat / car, pick 2, open 1, switch", "Deal Car / Goat / Goat\nGuest picks 2\nopen 3\nswitch"],
        [
            ("deal car / goat / goat, pick 2, open 1", "move 3"),
            ("deal goat / car / goat, pick 2, open 1, switch", "must"),
        ],
    ),
    (["2/3", "67%", "two thirds", 66.7, 0.66], [("50/50", "have a choice"), ("1/3", "total"), (0.9, "too high")]),
    (["50%", 50, "half", "50/50"], [("2/3", "with a coin"), (1, "door 1 too")]),
    ([1, {1}, "only P1", "Player B"], [("nobody", "at least one"), ("both", "Leave out p0")]),
    (["eight", "8 information sets"], [(4, "second time"), (6, "three cards"), (24, "histories"), (9, "too high")]),
]
