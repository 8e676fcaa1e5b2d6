ANSWERS = [
    (["12,800", 13000], [(0, "800"), (3200, "3.0 points"), (2.5, "whole number")]),
    (["Can't tell.", "cannot tell", "undecided"], [("no change", "only one"), ("less common", "a rise")]),
    (["two"], [(8, "target of 8"), (1000, "never")]),
    (["Rinne Tensei", "rinne tenshou"], [("Suke Suke", "wins about"), ("Baba", "playing card"), ("Rine", "no card")]),
]
