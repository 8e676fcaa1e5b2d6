ANSWERS = [
    (["60%", "3/5", 60], [("90%", "how often the Lazy bone spoils"), (0.45, "divide"), (0.1, "too low")]),
    (["97%", 36 / 37], [(0.82, "prior"), (8 / 9, "forgot round 2"), (0.5, "held back")]),
    (["no"], [("yes", "from the model")]),
    (["milo", ["MILO"]], [("Jo", "voted"), ("Lena", "'Jo', 'Milo'")]),
]
