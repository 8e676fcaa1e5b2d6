ANSWERS = [
    (["No"], [(True, "what Ann knows")]),
    (["four", "round 4", "4th"], [(3, "must first wait"), (5, "doesn't matter"), (9, "too high")]),
    (
        ["july-16", "JULY 16", "16 July", "July 16th", "Jul 16"],
        [("May 19", "statement 1"), ("July 14", "statement 2"), ("August 17", "statement 3"), ("July 15", "ten dates")],
    ),
    ([{0, 2}, "everyone but Ben"], [("everyone", "Leave out Ben"), ("Ann", "someone is missing")]),
]
