"""What a class leaves behind: a replay for each table, and the results and answers as rows."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from tablekit import files
from tablekit.controllers.room import Room
from tablekit.text import as_csv

COLUMNS = {
    "results": ["round", "table", "seat", "student", "kind", "bot_moves", "payoff", "won", "ending"],
    "answers": ["question", "fact", "student", "answer", "belief", "exact", "truth", "brier", "belief_brier"],
}


def results(room: Room) -> list[dict[str, Any]]:
    """A row for each seat of each table. An unfinished game has no payoff."""
    rows = []
    for table in room.all_tables:
        result = table.state.result
        for seat, student in enumerate(table.students):
            kind = "bot" if not student else "simulated" if student.simulated else "student"
            end = [float(result.payoffs[seat]), seat in result.winners, result.ending] if result else [None] * 3
            row = [table.round, table.number, seat, table.names[seat], kind, table.bot_moves[seat], *end]
            rows.append(dict(zip(COLUMNS["results"], row, strict=True)))
    return rows


def answers(room: Room) -> list[dict[str, Any]]:
    return [record for poll in room.polls for record in poll.records]


def save(room: Room, folder: Path | None = None) -> Path:
    """No file's name holds a student's."""
    folder = folder or room.journal.path.with_suffix("")
    folder.mkdir(parents=True, exist_ok=True)
    with room.lock:
        sheets = {"results": results(room), "answers": answers(room)}
        replays = {f"round-{t.round}-table-{t.number}.replay": t.replay() for t in room.all_tables}
    paths = {name: files.output(folder / f"{name}.csv", "table", [",".join(COLUMNS[name]).encode()]) for name in sheets}
    for name, rows in sheets.items():
        files.write(paths[name], "\ufeff" + as_csv(COLUMNS[name], rows))  # Without the mark, Excel garbles names.
    for name, replay in replays.items():
        file, text = folder / name, replay.to_text()
        # What the teacher has written into an earlier copy is kept beside it.
        if file.exists() and not text.startswith(files.read_text(file)):
            files.back_up(file)
        files.write(file, text)
    return folder
