ANSWERS = [
    ([28.6, "28.6%", "2/7", "2 in 7", 0.29, 0.28], [(40, "too high"), ("1/7", "one particular"), ("1/3", "Baba")]),
    (
        [["Right", "Left", "Right"], "right left right", "right, left, right"],
        [("left left left", "must hold"), ("up", "move 1")],
    ),
    (["yes"], [("no", "rush")]),
    (["33%", "a third", 33], [("1/2", "draw it back"), ("2/3", "coin")]),
]
