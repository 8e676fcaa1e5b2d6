ANSWERS = [
    (["one", 1.0], [(0, "lose nothing"), (4, "gone"), (2, "not the least")]),
    (["four"], [(6, "clerk's wage"), (3, "gets 3 by studying")]),
    (["The weak guest", "weak guest", "weak"], [("the Bully", "can't be bettered"), ("nobody", "other breakfast")]),
    (["10%", "one in ten"], [(0, "all the same"), (0.5, "equally common"), (0.9, "strong")]),
]
