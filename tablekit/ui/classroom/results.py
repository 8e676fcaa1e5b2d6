"""What a class leaves behind: a replay for each table, and the results and answers as rows."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from tablekit._util import files
from tablekit._util.text import as_csv
from tablekit.ui.classroom.room import Room

COLUMNS = {
    "results": ["round", "table", "seat", "student", "kind", "bot_moves", "payoff", "won", "ending", "game"],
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
            row.append(table.game.name)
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
    # Without the byte order mark, Excel garbles names.
    texts = {f"{name}.csv": "\ufeff" + as_csv(COLUMNS[name], rows) for name, rows in sheets.items()}
    texts |= {name: replay.to_text() for name, replay in replays.items()}
    for name, text in texts.items():
        file, data = (folder / name).resolve(), text.encode()
        # Another class's file, or what the teacher has written into ours, is kept beside it.
        if file.exists() and file.read_bytes() not in (data, room.saved.get(file)):
            files.back_up(file)
        room.saved[files.write(file, data)] = data
    return folder
