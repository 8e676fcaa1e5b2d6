"""What a class leaves behind: a replay for each table, and the results and answers as rows."""

from __future__ import annotations

from pathlib import Path
from typing import TypedDict

from tablekit._util import files
from tablekit._util.text import as_csv
from tablekit.ui.classroom.polls import AnswerRecord
from tablekit.ui.classroom.room import Room


class ResultRecord(TypedDict):
    """One seat of one table. `kind` is student, simulated or bot, and an unfinished game has no payoff."""

    round: int
    table: int
    seat: int
    student: str
    kind: str
    bot_moves: int
    payoff: float | None
    won: bool | None
    ending: str | None
    game: str


def results(room: Room) -> list[ResultRecord]:
    records = []
    for table in room.all_tables:
        result = table.state.result
        for seat, student in enumerate(table.students):
            record = ResultRecord(
                round=table.round,
                table=table.number,
                seat=seat,
                student=table.names[seat],
                kind="bot" if not student else "simulated" if student.simulated else "student",
                bot_moves=sum(entry.bot for entry in table.entries if entry.seat == seat),
                payoff=float(result.payoffs[seat]) if result else None,
                won=seat in result.winners if result else None,
                ending=result.ending if result else None,
                game=table.game.name,
            )
            records.append(record)
    return records


def answers(room: Room) -> list[AnswerRecord]:
    return [record for poll in room.polls for record in poll.records]


def usual_folder(room: Room) -> Path:
    return room.journal.path.with_suffix("")


def save(room: Room, folder: Path | None = None) -> Path:
    """Write the two sheets and every replay, and return the folder. No file's name holds a student's."""
    folder = folder or usual_folder(room)
    folder.mkdir(parents=True, exist_ok=True)
    with room.lock:
        # Without the byte order mark, Excel garbles names.
        texts = {
            "results.csv": "\ufeff" + as_csv(list(ResultRecord.__annotations__), results(room)),
            "answers.csv": "\ufeff" + as_csv(list(AnswerRecord.__annotations__), answers(room)),
        }
        for table in room.all_tables:
            texts[f"round-{table.round}-table-{table.number}.replay"] = table.replay().to_text()
    for name, text in texts.items():
        file = (folder / name).resolve()
        data = text.encode()
        found = file.read_bytes() if file.exists() else None
        # Another class's file, or what the teacher has written into ours, is kept beside it.
        if found not in (None, data, room.saved.get(file)):
            files.back_up(file)
        if found != data:
            files.write(file, data)
        room.saved[file] = data
    return folder
