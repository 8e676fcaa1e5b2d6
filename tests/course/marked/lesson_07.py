ANSWERS = [
    (["-1/2", "−0.5"], [(-1, "average"), (0.5, "sign"), (-2, "Queen")]),
    (["33%", "1/3", "a third", 33, 0.333], [(0.25, "bet of 1"), ("half", "fold is worth -1"), (0, "-3.00")]),
    (["one in three", 0.33], [("2/3", "always had the Queen"), (1, "-2.00")]),
    ([40, "40%", "two fifths", "2 in 5"], [("3/8", "at stake"), (1, "5.00")]),
]
