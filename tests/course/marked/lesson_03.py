ANSWERS = [
    ([{4, 0}, "0, 4"], [("p0", "someone is missing"), ("p0 p1 p4", "your own role"), ("p2", "not in the team")]),
    (["Green", ["Cancel Green"]], [("cancel yellow-x2", "just the colour"), ("cancel blue", "further")]),
    (
        [3, "the Secretary"],
        [("the Secretary and the Temp", "Leave out p4"), ("nobody", "at least one"), ("both", "Which two")],
    ),
    (["three"], [(2, "two roles"), (4, "only greens")]),
    (
        [["Blue"] * 4 + ["Romance"] * 4, "blue romance green green green green green Yellow x2"],
        [("blue, romance", "eight"), (["blue"] * 6 + ["vacation", "romance"], "no wedding"), (["blu"], "no card")],
    ),
]
