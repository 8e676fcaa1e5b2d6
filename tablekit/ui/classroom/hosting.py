"""The live class: a room, its server and the teacher's panel, put together."""

from __future__ import annotations

from pathlib import Path
from types import EllipsisType
from typing import Any, Self

from IPython.display import display

from tablekit._util.arguments import whole
from tablekit._util.files import File
from tablekit.bots.included import DEFAULT, as_bot
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import Game, Policy
from tablekit.replay.files import read
from tablekit.replay.tree import Replay
from tablekit.ui.classroom import addresses, journal, polls, results
from tablekit.ui.classroom.reveal_output import Reveal
from tablekit.ui.classroom.room import MOST_STUDENTS, Room
from tablekit.ui.classroom.server import Server
from tablekit.ui.classroom.tables import ClassTable
from tablekit.ui.classroom.widget import ClassPanel
from tablekit.ui.perspectives import OPEN, perspective
from tablekit.ui.viewer.widget import Viewer, watch

PORTS = range(8420, 8440)
_open: dict[tuple[int | None, bool], Host] = {}
"""By the port that was asked for, and whether it is a rehearsal, which must not displace a real class."""


def host(
    game: Game,
    *,
    ip: str | None = None,
    port: int | None = None,
    public_url: str | None = None,
    bots: str | Policy | None = None,
    beliefs: bool | None = None,
    hints: bool | None = None,
    timer: int | None = None,
    rehearse: int = 0,
    seed: int | None = None,
    folder: File = "classes",
    resume: bool | File | None = None,
) -> Host:
    """Serve a game to a class's phones. Show the result in a cell to get the teacher's panel.

    With no `ip`, only this computer can reach it until you press the panel's button; "0.0.0.0" opens it to every
    network that this computer is on. `public_url` is a tunnel's or proxy's address. `bots` fills the spare seats.
    `beliefs` and `hints` are off at first, as is the `timer`, in seconds a move. `rehearse` adds so many simulated
    students. `seed` fixes the tables and the deals. The journal goes in `folder`; a class that was cut short is
    offered in the panel, unless `resume` is True (the latest class), False or a journal's path.
    Calling this again keeps the students, and for the same game their tables too.
    """
    if not isinstance(game, Game):
        raise ValueError(f"host takes a game, such as tk.game('kuhn'), not {game!r}")
    ip, public_url = ip and addresses.checked_ip(ip), public_url and addresses.checked_url(public_url)
    port, seed = None if port is None else whole("port", port, 0, 65535), None if seed is None else whole("seed", seed)
    rehearse, home = whole("rehearse", rehearse, 0, MOST_STUDENTS), Path(folder).expanduser().resolve()
    bot = None if bots is None else as_bot(bots, game)

    def bot_for(played: Game) -> Policy:
        return bot if bot and played is game else as_bot(DEFAULT, played)

    settings = {"beliefs": beliefs, "hints": hints, "timer": timer}
    key = port, bool(rehearse)
    found = key if key in _open else next((its for its, one in _open.items() if one.port == port), key)
    hosted = _open.get(found)
    old = hosted.room if hosted else None
    asked = resume if isinstance(resume, bool | None) else Path(resume).expanduser().resolve()
    kept = old and old.journal.kept and found[1] == key[1] and asked in (None, True, old.resumed)
    room = old if old and kept else Room(game, bot_for, home, seed)
    with room.lock:
        room.bot_for = bot_for
        if room is old:
            room.change_game(game)
        else:
            _begin(room, old, asked, rehearse)
        room.set(**{name: value for name, value in settings.items() if value is not None})
    if hosted:
        hosted.take(room, ip, public_url)
        del _open[found]
    else:
        # The phones of a class that was cut short look for it where it was.
        earlier = [
            line["port"] for line in (room.offers[0].lines if room.offers else [room.settings]) if line.get("port")
        ]
        try:
            hosted = Host(Server(room, ip, [*earlier[-1:], *PORTS] if port is None else [port], public_url))
        except OSError:
            room.close()
            raise
    _open[key] = hosted
    with room.lock:
        room.set(port=hosted.port)
    return hosted


def _begin(room: Room, old: Room | None, resume: bool | Path | None, rehearse: int) -> None:
    room.hosted += old.hosted if old else []
    running = [one.room.journal.path for one in _open.values() if one.room is not old and one.room.journal.kept]
    if isinstance(resume, Path):
        room.resume(journal.read(resume, room.game))
    elif resume:
        found = [one for one in journal.classes(room.folder, room.game) if one.path not in running]
        if not found:
            raise ValueError(f"{room.folder} has no journal of {room.game.name} with these players and options")
        room.resume(journal.real_first(found)[0])
    elif resume is None and not rehearse:
        found = [one for one in journal.classes(room.folder, room.game) if one.path not in running]
        room.offers = journal.real_first([one for one in found if not one.ended])
    if old and not room.students:
        room.set(code=old.settings["code"])
    room.adopt(old.students if old else ())
    room.simulate(max(0, rehearse - sum(student.simulated for student in room.students)))


class Host:
    """Made by `tk.host`. The games and answers can still be read once it is closed."""

    def __init__(self, server: Server) -> None:
        self._server, self._closed = server, False
        self._panel: ClassPanel | None = None
        server.on_tick = lambda: panel.refresh() if (panel := self._panel) else None

    @property
    def room(self) -> Room:
        return self._server.room

    @property
    def port(self) -> int:
        return self._server.port

    @property
    def code(self) -> str:
        return str(self.room.settings["code"])

    @property
    def url(self) -> str:
        """The students' link, which holds the room code."""
        return str(self._server.door()["link"])

    @property
    def teacher_url(self) -> str:
        """The panel as a page. Whoever has this link is the teacher."""
        return f"{self._server.local_url}teacher?token={self._server.token}"

    @property
    def reach(self) -> str:
        """Who can reach the class, in a sentence."""
        return self._server.reach

    @property
    def students(self) -> list[str]:
        return [student.name for student in self.room.students]

    def start(self, *, reshuffle: bool = True, until: int | None = None) -> None:
        """Deal a round. With `until`, each table pauses after so many steps, the deal included."""
        with self._live().lock:
            self.room.start(reshuffle, until)

    def pause(self) -> None:
        with self._live().lock:
            self.room.set(paused=True)

    def go_on(self) -> None:
        """Play on after a pause or a question."""
        with self._live().lock:
            self.room.go_on()

    def wait(self) -> None:
        """Let bots and simulated students play at full speed, until each table is over, paused or up to a person."""
        room, busy = self.room, not self._closed
        while busy:
            for table in room.tables:
                table.jobs.wait()
            with room.lock:
                for table in room.tables:
                    table.hurry(0, 0)
                busy = any(table.jobs.busy for table in room.tables)
        room.jobs.wait()

    def ask(
        self,
        fact: Fact | str,
        replay: Replay | File | None = None,
        *,
        step: int | None = None,
        seat: int | str | None | EllipsisType = ...,
        policy: Policies = None,
    ) -> None:
        """Ask everyone how likely a fact is: in their own game now, or after a `step` of a replay, from a `seat`.

        The seat is by default whoever moves next. `policy` is the belief's model of play. Games wait until `go_on`.
        """
        replay = replay if isinstance(replay, Replay | None) else read(replay)
        profile(policy, replay.game if replay else self.room.game)
        with self._live().lock:
            if replay is None and step is None and seat is ...:
                return self.room.ask(*polls.in_own_games(fact, self.room.tables), policy)
            if replay is None or step is None:
                raise ValueError("to ask about a replay, give both it and a step, as in ask(fact, replay, step=3)")
            if any(table.going and table.is_recorded_in(replay) for table in self.room.tables):
                raise ValueError(
                    "that table is still playing, and this question would show its cards to the class. "
                    "Wait until it is over, or ask about each student's own game with ask(fact)"
                )
            if (who := polls.usual_seat(replay, step) if seat is ... else perspective(replay, seat)) == OPEN:
                raise ValueError(
                    "with all cards open there is nothing to predict: give a seat, or None for a spectator"
                )
            return self.room.ask(*polls.in_replay(fact, replay, step, who), policy)

    def reveal(self, *, names: bool = False) -> Reveal:
        """Take no more answers to the last question, and set them beside the beliefs and the truth."""
        if not self.room.polls:
            raise ValueError("nothing has been asked yet: call ask(fact) first")
        self.room.jobs.wait()
        with self.room.lock:
            if not self._closed:
                self.room.reveal()
            return Reveal(self.room.polls[-1], names)

    def open_cards(self) -> None:
        """Show the players of each finished game of this round all its cards."""
        with self._live().lock:
            self.room.open_cards()

    def replays(self, round: int | None = None) -> list[Replay]:
        """Every table's game, finished or not, with all cards known: of one round, or of all."""
        with self.room.lock:
            tables = self.room.all_tables if round is None else self._round(round)
            return [table.replay() for table in tables]

    def watch(self, table: int = 1, round: int | None = None, **options: Any) -> Viewer:
        """A table's game in the viewer, by default from the last round and as a spectator sees it."""
        with self.room.lock:
            tables = self._round(round)
            replay = tables[whole("table", table, 1, len(tables)) - 1].replay()
        return watch(replay, **{"seat": None, **options})

    def results(self) -> list[dict[str, Any]]:
        """A record for each seat of each table."""
        with self.room.lock:
            return results.results(self.room)

    def answers(self) -> list[dict[str, Any]]:
        """A record for each answer to each question."""
        with self.room.lock:
            return results.answers(self.room)

    def save(self, folder: File | None = None) -> Path:
        """Write results.csv, answers.csv and each table's replay, by default beside the journal. Returns the folder."""
        return results.save(self.room, None if folder is None else Path(folder).expanduser())

    def close(self) -> None:
        """Stop serving, and free the port."""
        if not self._closed:
            self._closed = True
            _open.pop(next(key for key, one in _open.items() if one is self))
            self._server.close()
            self._leave(self.room)

    def take(self, room: Room, ip: str | None, public_url: str | None) -> None:
        """For `tk.host`: go on with this room, at this address."""
        self._server.move(ip, public_url)
        if (old := self.room) is not room:
            self._server.serve(room)
            self._leave(old)

    def _leave(self, room: Room) -> None:
        with room.lock:
            if self._panel:
                self._panel.close()
            self._panel = None
            room.close()
        if room.rounds and room.journal.kept:
            results.save(room)

    def _live(self) -> Room:
        if self._closed:
            raise ValueError("this class is closed: call tk.host again")
        return self.room

    def _round(self, round: int | None) -> list[ClassTable]:
        if not (rounds := self.room.rounds):
            raise ValueError("no round has been played yet: call start() first")
        return rounds[-1 if round is None else whole("round", round, 1, len(rounds)) - 1]

    def _ipython_display_(self) -> None:
        with self.room.lock:
            if not (self._panel or self._closed):
                self._panel = ClassPanel(self._server.desk(), self.__repr__)
        if self._panel:
            display(self._panel)
        else:
            print(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        room, kind = self.room, "closed" if self._closed else "live"
        return f"<a {kind} class of {room.game.title}; students: {len(room.students)}; rounds: {len(room.rounds)}>"
