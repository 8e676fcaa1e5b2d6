ANSWERS = [
    (["no", "False", "No, she doesn't"], [("Yes", "Could Chie see")]),
    (
        ["ben, AKI", {0, 1}, ["p0", "Ben"], "Player A and Player B"],
        [("Aki", "someone is missing"), ("everyone", "Leave out Chie"), ("both", "Which two")],
    ),
    (["fourteen", "14"], [(5, "before"), (12, "still certain"), (20, "already in doubt")]),
]
