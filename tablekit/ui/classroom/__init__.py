"""A live class: students play on their phones, and the teacher runs the hour from a panel.

Start with `hosting.py`, which holds `tk.host`. It joins a `Room` (`room.py`), which is all that the class knows, to a
server (`server.py`). Whatever happens in the room is an entry (`entries.py`) that goes into the journal (`journal.py`)
before it counts, so a class is resumed by applying its entries again. The room holds the students (`roster.py`), their
tables (`tables.py`) and the teacher's questions (`polls.py`). What people see is in `screens/`.
"""
