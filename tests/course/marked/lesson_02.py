ANSWERS = [
    ([{1, 2}, "p2, p1", "Player B and Player C"], [("p2", "someone is missing"), ("everyone", "Leave out p0")]),
    (
        ["Play the Homecoming Dept., swap 1 Criminal"],
        [("embalm Criminal", "can't be laid"), ("play homecoming", "not in the row")],
    ),
    ([1, ["p1"], "Player B"], [("nobody", "at least one"), ("p1 and p2", "After the swap"), ("p0", "Accomplice")]),
    (["p2 suspects p0 with the Talent"], [("suspect p1 talent", "Alien"), ("suspect p2 talent", "another seat")]),
    (["Six"], [(3, "also chose which card"), (5, "too low")]),
]
