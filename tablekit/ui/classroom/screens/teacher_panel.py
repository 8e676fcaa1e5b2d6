"""The teacher's panel. It is safe to project: it never shows a hidden card of a game that is in play."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple, Protocol

import segno
from markupsafe import Markup

from tablekit import games
from tablekit.core.errors import describe
from tablekit.core.protocol import Game
from tablekit.core.seating import listing
from tablekit.display import painter
from tablekit.display.events import Click, ScreenEvent, Stale
from tablekit.display.frames import Frame, Message, Prompt, button, message
from tablekit.display.templating import macro
from tablekit.display.words import number
from tablekit.ui.classroom import results
from tablekit.ui.classroom.addresses import ADVICE, Endpoint
from tablekit.ui.classroom.entries import SettingsEntry
from tablekit.ui.classroom.journal import NotRecorded
from tablekit.ui.classroom.polls import Poll
from tablekit.ui.classroom.room import Room, RoomSettings
from tablekit.ui.classroom.roster import Student
from tablekit.ui.classroom.screens import PANEL
from tablekit.ui.classroom.screens.asking import AskingFrame, QuestionForm
from tablekit.ui.classroom.screens.class_play import ClassPlay, class_play
from tablekit.ui.classroom.screens.reveal import Reveal
from tablekit.ui.classroom.tables import ClassTable
from tablekit.ui.jobs import Job

REHEARSAL = 12
MOST_OFFERS = 3
TIMERS = (0, 10, 20, 30, 60, 120)
TABS = ("invite", "tables", "students", "ask", "results")
OPEN_TO_NETWORK = button("network", "Let phones on this network join", "main")


class NetworkControl(Protocol):
    """What the panel needs of the server."""

    endpoint: Endpoint

    def open_to_network(self) -> None: ...

    def show_address(self, ip: str) -> None: ...


class TableRow(NamedTuple):
    number: int
    players: Sequence[str]
    status: str
    mood: str


class WatchedTable(NamedTuple):
    """One table as a spectator sees it. The teacher `may_open` it once it is over or has stopped on an error."""

    title: str
    screen: Frame | None
    may_open: bool
    open: bool
    failure: str


class StudentRow(NamedTuple):
    number: int
    name: str
    table: int | None
    score: str
    state: str
    absent: bool


class AskedQuestion(NamedTuple):
    """The question that the panel is on. It has a `reveal` once it takes no more answers."""

    poll: Poll
    asked: int
    reveal: Reveal | None
    named: bool
    working: bool


@dataclass
class PanelFrame:
    """All that the panel shows. Only the part for its `tab` is filled in."""

    tab: str
    title: str
    endpoint: Endpoint
    settings: RoomSettings
    timers: Sequence[int]
    games: dict[str, str]
    """The other games to turn to: for each value of the menu, its title."""
    students: int
    rounds: int
    tables: int
    playing: int
    held: bool
    notices: list[Message]
    rows: list[StudentRow] = field(default_factory=list)
    rehearsing: bool = False
    table_rows: list[TableRow] = field(default_factory=list)
    may_open_cards: bool = False
    watched: WatchedTable | None = None
    chosen: StudentRow | None = None
    removing: bool = False
    form: AskingFrame | None = None
    question: AskedQuestion | None = None
    earlier_polls: Sequence[Poll] = ()
    played: dict[int, str] = field(default_factory=dict)
    """The games that have a finished table: for the last round of each, its title."""
    play: ClassPlay | None = None
    comparing: bool = False
    advice: str = ADVICE

    @property
    def link(self) -> str:
        return f"{self.endpoint.url}?code={self.settings.code}"

    @property
    def short_link(self) -> str:
        return self.endpoint.url.removeprefix("http://").rstrip("/")

    @property
    def qr_code(self) -> Markup:
        return _qr_code(self.link)


class TeacherPanel:
    """One open panel, in a notebook or a page. Hold the room's lock for every call."""

    deadline = None

    def __init__(self, room: Room, network: NetworkControl) -> None:
        self.room = room
        self.tab = "ask" if room.poll else "tables" if room.tables else "invite"
        self.outbox: list[dict[str, str]] = []
        self._network = network
        self._said: Message | None = None
        self._form = QuestionForm(room)
        self._watched: ClassTable | None = None
        self._opened: ClassTable | Poll | None = None
        """The table whose cards, or the question whose names, the teacher has chosen to show."""
        self._chosen: Student | None = None
        self._removing = False
        self._shown_poll: Poll | None = None
        self._play: ClassPlay | None = None
        self._comparing = False
        self._seen_tables = room.tables
        self._seen_poll = room.poll
        self._seen_reveal = room.last_reveal

    def close(self) -> None:
        pass

    def html(self) -> str:
        return macro(f"{PANEL}.html", "panel")(self.frame(), painter)

    def frame(self) -> PanelFrame:
        room = self.room
        self._follow()
        frame = PanelFrame(
            tab=self.tab,
            title=room.game.title,
            endpoint=self._network.endpoint,
            settings=room.settings,
            timers=sorted({*TIMERS, room.settings.timer}),
            games={value: game.title for value, game in self._games().items()},
            students=len(room.roster),
            rounds=len(room.rounds),
            tables=len(room.tables),
            playing=len(room.playing),
            held=bool(room.settings.paused or room.poll or any(table.held for table in room.playing)),
            notices=self._notices(),
        )
        if self.tab == "tables":
            self._fill_tables(frame)
        elif self.tab == "ask":
            self._fill_question(frame)
        else:
            self._fill_students(frame)
        if self.tab == "results":
            last_rounds = {table.game: table.round for table in room.all_tables if not table.going}
            frame.played = {round: game.title for game, round in last_rounds.items()}
            frame.play = self._play
            frame.comparing = self._comparing
        return frame

    def act(self, event: ScreenEvent) -> None:
        """Do what was clicked. An error is shown in the next frame."""
        self._said = None
        self._follow()
        try:
            if isinstance(event, Click):
                self._click(event)
        except (Stale, NotRecorded):
            pass
        except Exception as error:
            self._said = message(describe(error), error=True)

    def _follow(self) -> None:
        """Turn to a new round, game, question or reveal, whoever began it."""
        room = self.room
        if room.tables is not self._seen_tables or room.poll is not self._seen_poll:
            self._turn_to("ask" if room.poll else "tables" if room.rounds else "invite")
            self._form = QuestionForm(room)
        if room.last_reveal and room.last_reveal is not self._seen_reveal and self._seen_tables is room.tables:
            self._turn_to("ask")
            self._shown_poll = room.polls[(room.last_reveal.poll or len(room.polls)) - 1]
        self._seen_tables = room.tables
        self._seen_poll = room.poll
        self._seen_reveal = room.last_reveal

    def _turn_to(self, tab: str) -> None:
        self.tab = tab
        self._watched = self._opened = self._shown_poll = self._play = None
        self._removing = False

    # Frames

    def _games(self) -> dict[str, Game]:
        """The teacher's own games, and then the included ones."""
        own = {f"hosted {at}": game for at, game in enumerate(self.room.hosted)}
        return own | {name: game for name, game in _included_games().items() if game not in own.values()}

    def _notices(self) -> list[Message]:
        room = self.room
        notices = [self._said] if self._said else []
        if room.journal.trouble:
            notices.append(message(room.journal.trouble, error=True))
        for at, offer in enumerate(room.offers[:MOST_OFFERS]):
            about = f"{offer.path.stem}; students: {offer.students}; rounds: {offer.rounds}"
            keys = button(f"resume {at}", "Resume that class", "main"), button(f"let-go {at}", "Let it go")
            notices.append(message(f"A class was cut short ({about}). {offer.remark}", *keys))
        if room.remark:
            notices.append(message(room.remark, button("forget", "OK")))
        notices += self._stranded_notices()
        stopped = [str(table.number) for table in room.tables if table.failure]
        if stopped and not room.journal.trouble:
            text = f"Stopped on an error: table {listing(stopped)}."
            notices.append(message(text, button(f"watch {stopped[0]}", "Look"), error=True))
        for poll in room.polls[-1:]:
            if poll.revealed and not poll.truth_told and not poll.in_play:
                text = f"The games are over, so the truth can be shown: {poll.entry.text}?"
                notices.append(message(text, button(f"reveal {poll.number}", "Reveal", "main")))
        return notices

    def _stranded(self) -> list[Student]:
        """The students whose phones look for the class at an address where it no longer is."""
        endpoint = self._network.endpoint
        return [
            student for student in self.room.roster if student.away and student.key and not endpoint.serves(student.url)
        ]

    def _stranded_notices(self) -> list[Message]:
        stranded = self._stranded()
        if not stranded:
            return []
        if self._network.endpoint.shut and not all("//127.0.0.1:" in student.url for student in stranded):
            text = "The students' phones can't reach this class: it is open only to this computer."
            return [message(text, OPEN_TO_NETWORK, error=True)]
        text = f"The class has a new address, so these phones can't find it: {_some(stranded)}."
        return [message(text, button("readmit", "Let them join again by name", "main"), error=True)]

    def _fill_students(self, frame: PanelFrame) -> None:
        room = self.room
        students = list(room.roster)
        if self.tab == "results":
            students.sort(key=lambda student: (-(room.score(student) or 0), student.name.casefold()))
        elif self.tab == "students":
            students.sort(key=lambda student: student.name.casefold())
        frame.rows = [self._student_row(student) for student in students]
        frame.rehearsing = any(student.simulated for student in students)
        frame.chosen = self._student_row(self._chosen) if self._chosen in students and self._chosen else None
        frame.removing = self._removing

    def _student_row(self, student: Student) -> StudentRow:
        table = self.room.table_of(student)
        score = self.room.score(student)
        shown = "" if score is None else number(score)
        place = table.number if table else None
        return StudentRow(student.number, student.name, place, shown, _state(student), student.absent)

    def _fill_tables(self, frame: PanelFrame) -> None:
        tables = self.room.tables
        frame.table_rows = [TableRow(table.number, _players(table), _status(table), _mood(table)) for table in tables]
        frame.may_open_cards = any(not table.going and not table.opened for table in tables)
        table = self._watched
        if not table:
            return
        may_open = not table.going or table.failure is not None
        is_open = may_open and (table.opened or self._opened is table)
        failure = ""
        if table.failure:
            failure = describe(table.failure) if is_open else type(table.failure).__name__
        screen = None
        try:
            screen = table.frame(None, open_cards=is_open)
            if table.going:
                screen.prompt = Prompt(_status(table))
        except Exception as error:
            table.fail(error)
        frame.watched = WatchedTable(table.title, screen, may_open and not table.opened, is_open, failure)

    def _fill_question(self, frame: PanelFrame) -> None:
        room = self.room
        poll = self._shown_poll or room.poll
        if not poll:
            frame.form = self._form.frame()
            frame.earlier_polls = room.polls[::-1]
            return
        named = self._opened is poll
        asked = sum(poll.case(student) is not None for student in room.roster)
        reveal = Reveal(poll, named) if poll.revealed else None
        frame.question = AskedQuestion(poll, asked, reveal, named, room.solving)

    # Clicks

    def _click(self, click: Click) -> None:
        room = self.room
        match click.name, *click.subject.split():
            case "tab", tab if tab in TABS:
                self._turn_to(tab)
            case "start", after, how if after == str(len(room.rounds)):
                room.start(reshuffle=how == "anew")
            case ("pause",):
                room.set(SettingsEntry(paused=True))
            case ("go",):
                room.go_on()
            case "set", "timer":
                room.set(SettingsEntry(timer=int(click.value)))
            case "set", "beliefs":
                room.set(SettingsEntry(beliefs=bool(click.value)))
            case "set", "hints":
                room.set(SettingsEntry(hints=bool(click.value)))
            case "set", "locked":
                room.set(SettingsEntry(locked=bool(click.value)))
            case ("game",):
                self._change_game(click.fields["game"], click.fields.get("players", ""))
            case ("rehearse",) if not any(student.simulated for student in room.roster):
                room.simulate(REHEARSAL)
            case ("dismiss",):
                for simulated in [student for student in room.roster if student.simulated]:
                    room.change(simulated, removed=True)
            case ("network",):
                self._network.open_to_network()
            case ("address",):
                self._network.show_address(str(click.value))
            case ("readmit",):
                for student in self._stranded():
                    room.change(student, key="")
                self._turn_to("invite")
                self._said = message(
                    "Have them scan this code and give the same name. Their seats and scores are kept."
                )
            case "resume", at if room.offers:
                room.resume(room.offers[int(at)])
            case "let-go", at if room.offers:
                room.offers.pop(int(at)).let_go()
                room.changed(room)
            case ("forget",):
                room.remark = ""
                room.changed(None)
            case ("save",):
                self._said = message(f"Saved results.csv, answers.csv and each table's replay in {results.save(room)}")
            case "compare", round:
                self._compare(room.rounds[int(round) - 1][0].game)
            case "watch", at:
                self._turn_to("tables")
                self._watched = room.tables[int(at) - 1]
            case ("open",):
                room.open_cards()
            case "show", what:
                self._opened = {"cards": self._watched, "names": self._shown_poll or room.poll}.get(what)
            case ("retry",) if self._watched:
                self._watched.play_on()
            case "form", *_:
                self._form.act(click)
            case "reveal", which:
                poll = room.polls[int(which) - 1]
                room.reveal(poll)
                self._turn_to("ask")
                self._shown_poll = poll
            case "student", who, *what:
                self._chosen = next((student for student in room.roster if str(student.number) == who), None)
                if self._chosen:
                    self._manage(self._chosen, "".join(what), click)

    def _change_game(self, value: str, players: str) -> None:
        game = self._games()[value]
        if players and int(players) != game.players:
            if game.name not in _included_games():
                raise ValueError(f"{game.title} has {game.players} seats. For another number, host it from its cell.")
            game = games.game(game.name, players=int(players))
        self.room.change_game(game)

    def _compare(self, game: Game) -> None:
        def keep(found: ClassPlay | Exception) -> None:
            self._comparing = False
            if isinstance(found, Exception):
                self._said = message(describe(found), error=True)
            else:
                self._play = found
            self.room.changed(None)

        self._turn_to("results")
        self._comparing = True
        replays = [table.replay() for table in self.room.all_tables if table.game == game and not table.going]
        self.room.queue(Job(object(), "Comparing", partial(class_play, game, replays), keep, keep))

    def _manage(self, student: Student, what: str, click: Click) -> None:
        room = self.room
        was_asked = self._removing
        self._removing = what == "remove"
        match what:
            case "bot" | "back":
                room.change(student, absent=what == "bot")
            case "rename":
                room.change(student, name=click.fields["name"])
            case "release":
                room.change(student, key="")
                self._said = message(f"The old phone is signed out. Have {student.name} join again now, by that name.")
            case "confirm" if was_asked:
                room.change(student, removed=True)


@lru_cache(1)
def _included_games() -> dict[str, Game]:
    return {name: games.game(name) for name in games.list_games()}


@lru_cache(4)
def _qr_code(url: str) -> Markup:
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="#fff", border=3, title="QR code to join"))


def _some(students: Sequence[Student]) -> str:
    names = [student.name for student in students]
    return listing(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])


def _state(student: Student) -> str:
    if student.simulated:
        return "simulated"
    if student.absent:
        return "bot plays"
    if not student.key:
        return "to be claimed"
    return "away" if student.away else ""


def _players(table: ClassTable) -> list[str]:
    seats = enumerate(table.names)
    return [f"{name} (bot plays)" if table.students[seat] and seat in table.bots else name for seat, name in seats]


def _mood(table: ClassTable) -> str:
    return "error" if table.failure else "wait" if table.going else "over"


def _status(table: ClassTable) -> str:
    if table.failure:
        return "Stopped on an error"
    if not table.going:
        return f"Over. Won by {listing([table.names[seat] for seat in table.state.winners]) or 'nobody'}"
    if table.held:
        return "Paused"
    waited = filter(None, (table.students[seat] for seat in table.waiting))
    names = [f"{student.name} (away)" if student.away else student.name for student in waited]
    return f"Waiting for {listing(names)}" if names else "Playing"
