ANSWERS = [
    (
        [["play lady", "pick p2", "card alien", "give health"], "1. Ann: play Lady\n2. Cho\n3. Alien\n4. health"],
        [("play lady, pick Cho, draw alien, give talent", "Talent")],
    ),
    (
        ["Ann saw the embalming row: Student President, Alien", ["saw embalming president alien"]],
        [("saw embalming president lady", "something else"), ("saw embalming president criminal", "refuses")],
    ),
    (
        [
            "p0 knows p1 holds criminal and not p2 knows p1 holds criminal",
            "claim: Ann knows Ben holds criminal and Cho does not know it",
            "Ann knew that Ben had the Criminal, but Cho didn't know it.",
        ],
        [("Ben holds the Criminal", "After step 1"), ("Ann knows Bob holds the Criminal", "ob")],
    ),
    (
        ["Cho embalms the Health Committee", "play health"],
        [("embalm infected", "no win"), ("embalm Lady", "holds no"), ([], "goes on")],
    ),
]
