"""`tk.host`, and the `Host` that it returns: a room, its server and the teacher's panel, put together."""

from __future__ import annotations

from pathlib import Path
from types import EllipsisType
from typing import Any, NamedTuple, Self

from IPython.display import display

from tablekit._util.arguments import whole
from tablekit._util.files import File
from tablekit._util.records import Records
from tablekit._util.text import printable
from tablekit.bots.included import DEFAULT, as_bot
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import Game, Policy
from tablekit.replay.files import read
from tablekit.replay.tree import Replay
from tablekit.ui.classroom import addresses, journal, polls, results
from tablekit.ui.classroom.entries import GameEntry, SettingsEntry
from tablekit.ui.classroom.room import Room
from tablekit.ui.classroom.roster import MOST_STUDENTS
from tablekit.ui.classroom.screens.class_play import ClassPlay, class_play
from tablekit.ui.classroom.screens.reveal import Reveal
from tablekit.ui.classroom.screens.teacher_panel import TeacherPanel
from tablekit.ui.classroom.screens.widget import ClassWidget
from tablekit.ui.classroom.server import Server
from tablekit.ui.classroom.tables import ClassTable
from tablekit.ui.perspectives import OPEN, perspective
from tablekit.ui.viewer.widget import Viewer, watch

PORTS = range(8420, 8440)


class _Slot(NamedTuple):
    """What tells one open class from another. A rehearsal must not displace a real class."""

    port: int | None
    rehearsal: bool


_open: dict[_Slot, Host] = {}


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

    Calling this again goes on with the same class. The students and all results stay, and so do the games in play,
    unless another game is given.

    Parameters
    ----------
    game : Game
        Any game, your own too. The panel can change it later.
    ip : str, optional
        Where to listen. By default only this computer can reach the class until you press the panel's button.
        "0.0.0.0" opens it at once to every network that this computer is on.
    port : int, optional
        By default the first free one from 8420.
    public_url : str, optional
        The address of a tunnel or proxy that leads here.
    bots : str or callable, optional
        Who fills spare seats and moves for absent or slow students: a bot's name, or a function of a view.
    beliefs, hints : bool, optional
        Whether phones may show their odds, and ask for a hint. Both are off at first.
    timer : int, optional
        Seconds for a move, after which a bot makes it. By default there is no limit.
    rehearse : int, default 0
        The number of simulated students to add.
    seed : int, optional
        Fixes the tables and the deals. Whoever knows it can work out the cards.
    folder : path, default "classes"
        Where the journal and the results go.
    resume : bool or path, optional
        True goes on with the latest class, a path with that journal's, and False begins anew. By default the panel
        offers any class that was cut short.

    Returns
    -------
    Host
        The live class. Close it when the class is over.

    Examples
    --------
    >>> with tk.host(tk.game("kuhn"), port=0, rehearse=4) as room:
    ...     room.start()
    ...     room.wait()
    ...     len(room.replays())
    2
    """
    if not isinstance(game, Game):
        raise ValueError(f"host takes a game, such as tk.game('kuhn'), not {game!r}")
    ip = ip and addresses.checked_ip(ip)
    public_url = public_url and addresses.checked_url(public_url)
    port = None if port is None else whole("port", port, 0, 65535)
    seed = None if seed is None else whole("seed", seed)
    rehearse = whole("rehearse", rehearse, 0, MOST_STUDENTS)
    settings = SettingsEntry(beliefs=beliefs, hints=hints, timer=None if timer is None else whole("timer", timer or 0))
    wanted = resume if isinstance(resume, bool | None) else Path(resume).expanduser().resolve()
    bot_for = _BotChoice(game, bots)

    slot = _Slot(port, bool(rehearse))
    taken = slot if slot in _open else next((its for its, other in _open.items() if other.port == port), slot)
    hosted = _open.get(taken)
    old = hosted.room if hosted else None
    if old and old.journal.kept and taken.rehearsal == slot.rehearsal and wanted in (None, True, old.resumed):
        room = old
    else:
        room = Room(game, bot_for, Path(folder).expanduser().resolve(), seed)
    with room.lock:
        if room is old:
            _host_again(room, bot_for)
        else:
            _begin(room, old, wanted, rehearse)
        room.set(settings)

    if hosted:
        hosted._take(room, ip, public_url)
        del _open[taken]
    else:
        try:
            hosted = Host(Server(room, ip, _ports_for(room) if port is None else [port], public_url))
        except OSError:
            room.close()
            raise
    _open[slot] = hosted
    with room.lock:
        room.set(SettingsEntry(port=hosted.port))
    return hosted


class _BotChoice:
    """The teacher's `bots`. A bot's name holds for every game that has that bot, and a function for its own game."""

    def __init__(self, game: Game, bots: str | Policy | None) -> None:
        self.game = game
        self._name = bots if isinstance(bots, str) else DEFAULT
        self._bot = as_bot(DEFAULT if bots is None else bots, game)

    def __call__(self, game: Game) -> Policy:
        if GameEntry.of(game) == GameEntry.of(self.game):
            return self._bot
        try:
            return as_bot(self._name, game)
        except ValueError:
            return as_bot(DEFAULT, game)


def _host_again(room: Room, bots: _BotChoice) -> None:
    """Running the same cell again must not end the games that the teacher has since changed to in the panel."""
    same_cell = isinstance(room.bot_for, _BotChoice) and GameEntry.of(room.bot_for.game) == GameEntry.of(bots.game)
    room.bot_for = bots
    if not (same_cell and room.playing) or GameEntry.of(room.game) == GameEntry.of(bots.game):
        room.change_game(bots.game)


def _begin(room: Room, old: Room | None, resume: bool | Path | None, rehearse: int) -> None:
    if old:
        room.hosted += [game for game in old.hosted if GameEntry.of(game) != GameEntry.of(room.game)]
    if isinstance(resume, Path):
        room.resume(journal.read(resume, room.game))
    elif resume:
        found = _earlier_classes(room, old)
        if not found:
            raise ValueError(f"{room.folder} has no journal of {room.game.name} with these players and options")
        room.resume(journal.strays_last(found)[0])
    elif resume is None and not rehearse:
        room.offers = journal.strays_last([earlier for earlier in _earlier_classes(room, old) if not earlier.ended])
    if old and not room.roster:
        room.set(SettingsEntry(code=old.settings.code))
    room.adopt(old.roster if old else ())
    room.simulate(max(0, rehearse - sum(student.simulated for student in room.roster)))


def _earlier_classes(room: Room, old: Room | None) -> list[journal.EarlierClass]:
    running = [other.room.journal.path for other in _open.values() if other.room is not old and other.room.journal.kept]
    return [earlier for earlier in journal.earlier_classes(room.folder, room.game) if earlier.path not in running]


def _ports_for(room: Room) -> list[int]:
    """The phones of a class that was cut short look for it where it was."""
    earlier = room.offers[0].port if room.offers else room.settings.port
    return [earlier, *PORTS] if earlier else [*PORTS]


class Host:
    """A live class, as `tk.host` returns it. As a cell's last line it shows the teacher's panel.

    Each method does what one of the panel's buttons does. The games and answers can still be read once it is closed.

    Examples
    --------
    >>> with tk.host(tk.game("kuhn"), port=0, rehearse=3) as room:
    ...     room.students
    ['Sim A', 'Sim B', 'Sim C']
    """

    def __init__(self, server: Server) -> None:
        self._server = server
        self._closed = False
        self._widget: ClassWidget | None = None
        server.on_tick = self._refresh

    @property
    def room(self) -> Room:
        return self._server.room

    @property
    def port(self) -> int:
        return self._server.endpoint.port

    @property
    def code(self) -> str:
        """The room code, which a student needs in order to join."""
        return self.room.settings.code

    @property
    def url(self) -> str:
        """The students' link, which holds the room code."""
        return f"{self._server.endpoint.url}?code={self.code}"

    @property
    def teacher_url(self) -> str:
        """The panel as a page of its own, which works while a cell computes. Whoever has this link is the teacher."""
        return f"{self._server.endpoint.local_url}teacher?token={self._server.token}"

    @property
    def reach(self) -> str:
        """Who can reach the class, in a sentence."""
        return self._server.endpoint.reach

    @property
    def students(self) -> list[str]:
        """The students' names, in the order of joining."""
        return [student.name for student in self.room.roster]

    def start(self, *, reshuffle: bool = True, until: int | None = None) -> None:
        """Deal a round, which ends any games that are still in play.

        Parameters
        ----------
        reshuffle : bool, default True
            Whether to make new tables, or keep the last round's.
        until : int, optional
            Pause each table after so many steps, the deal included.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start(until=1)
        ...     room.wait()
        ...     len(room.replays()[0].moves)
        1
        """
        with self._live().lock:
            self.room.start(reshuffle, until)

    def change_game(self, game: Game) -> None:
        """Turn to another game. The students, their scores, the settings and all results stay.

        Parameters
        ----------
        game : Game
            The game of the next round. Games that are still in play end where they stand.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.change_game(tk.game("leduc"))
        ...     room.start()
        ...     room.results()[0]["game"]
        'leduc'
        """
        if not isinstance(game, Game):
            raise ValueError(f"change_game takes a game, such as tk.game('leduc'), not {game!r}")
        with self._live().lock:
            self.room.change_game(game)

    def pause(self) -> None:
        """Hold every table, and the move timer, until `go_on`.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start(until=1)
        ...     room.wait()
        ...     room.pause()
        ...     len(room.replays()[0].moves)
        1
        """
        with self._live().lock:
            self.room.set(SettingsEntry(paused=True))

    def go_on(self) -> None:
        """Play on after a pause or a question.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start(until=1)
        ...     room.go_on()
        ...     room.wait()
        ...     len(room.replays()[0].moves) > 1
        True
        """
        with self._live().lock:
            self.room.go_on()

    def wait(self) -> None:
        """Let bots and simulated students play at full speed, until each table is over, paused or up to a person.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start()
        ...     room.wait()
        ...     all(record["payoff"] for record in room.results())
        True
        """
        room = self.room
        busy = not self._closed
        while busy:
            for table in room.tables:
                table.jobs.wait()
            with room.lock:
                for table in room.tables:
                    table.hurry(timer=0, pace=0)
                busy = any(table.jobs.busy for table in room.tables)
        room.jobs.wait()

    def open_cards(self) -> None:
        """Show the players of this round's finished games all the cards. Until then, each sees what the rules show.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start()
        ...     room.wait()
        ...     room.open_cards()
        """
        with self._live().lock:
            self.room.open_cards()

    def ask(
        self,
        fact: Fact | str,
        replay: Replay | File | None = None,
        *,
        step: int | None = None,
        seat: int | str | None | EllipsisType = ...,
        policy: Policies = None,
    ) -> None:
        """Ask every student how likely a fact is, and print how it was read. The games wait until `go_on`.

        Parameters
        ----------
        fact : str or Fact
            In the students' own games, "I", "the next player" and "the previous player" count from each one's seat.
        replay : Replay or path, optional
            The game to ask about, in place of each student's own. A table that is still in play is refused.
        step : int, optional
            The step of the replay after which the question is put.
        seat : int or str, optional
            The seat or the player from whose view it is put, or None for a spectator. By default, whoever moves next.
        policy : str or callable, optional
            The model of play for the right answer, as in `tk.belief`.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start(until=1)
        ...     room.wait()
        ...     room.ask("my opponent has K")
        Asked: how likely is it, each in their own game, that the opponent holds the King?
        """
        replay = replay if isinstance(replay, Replay | None) else read(replay)
        policies = profile(policy, replay.game, replay.names) if replay else profile(policy, self.room.game)
        with self._live().lock:
            if replay is None and step is None and seat is ...:
                prepared = polls.in_own_games(fact, self.room.tables)
            elif replay is None or step is None:
                raise ValueError("to ask about a replay, give both it and a step, as in ask(fact, replay, step=3)")
            else:
                prepared = polls.in_replay(fact, replay, step, self._seat_to_ask_from(replay, step, seat))
            self.room.ask(prepared, policies)
        print(printable(f"Asked: how likely is it, {prepared.entry.where}, that {prepared.entry.text}?"))

    def reveal(self, *, names: bool = False) -> Reveal:
        """Take no more answers to the last question, and set them beside the right chance and the truth.

        If the question's games are still in play, each phone is told only the chance from its own seat. Call this
        again once they are over.

        Parameters
        ----------
        names : bool, default False
            Whether to list who said what.

        Returns
        -------
        Reveal
            It draws itself in a notebook, and has the answers as `records`.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start()
        ...     room.wait()
        ...     room.ask("p1 holds the King", room.replays()[0], step=1, seat=0)  # doctest: +ELLIPSIS
        ...     len(room.reveal().records)
        Asked: ...
        2
        """
        room = self.room
        if not room.polls:
            raise ValueError("nothing has been asked yet: call ask(fact) first")
        room.jobs.wait()
        with room.lock:
            if not self._closed:
                room.reveal(room.polls[-1])
            return Reveal(room.polls[-1], names)

    def how_we_played(self, game: Game | str | None = None) -> ClassPlay:
        """Set the class's choices in each situation beside an equilibrium's, or the trained bot's.

        Parameters
        ----------
        game : Game or str, optional
            One of the games that the class has played, or its name. By default, that of the last round.

        Returns
        -------
        ClassPlay
            It draws itself in a notebook. Only finished games count, and only moves that students chose.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=4) as room:
        ...     room.start()
        ...     room.wait()
        ...     room.how_we_played().games
        2
        """
        with self.room.lock:
            tables = self._tables(game) if game else self._round(None)
            if not tables:
                raise ValueError(f"this class has not played {game!r}")
            played = tables[-1].game
            replays = [table.replay() for table in self._tables(played) if not table.going]
        return class_play(played, replays)

    def replays(self, round: int | None = None, *, game: Game | str | None = None) -> list[Replay]:
        """Every table's game, finished or not, with all cards known. Moves by a bot or the timer are marked.

        Parameters
        ----------
        round : int, optional
            Only this round's, counting from 1 through all the games.
        game : Game or str, optional
            Only those of this game, as `tk.fit` needs them if the class has played several.

        Returns
        -------
        list of Replay

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=4) as room:
        ...     room.start()
        ...     [replay.title for replay in room.replays(game="kuhn")]
        ['Round 1, table 1', 'Round 1, table 2']
        """
        with self.room.lock:
            of_round = None if round is None else self._round(round)
            return [table.replay() for table in self._tables(game) if of_round is None or table in of_round]

    def watch(self, table: int = 1, round: int | None = None, **options: Any) -> Viewer:
        """Open one table's game in the viewer.

        Parameters
        ----------
        table : int, default 1
            The table's number.
        round : int, optional
            By default the last.
        **options
            As for `tk.watch`. The `seat` is by default a spectator's.

        Returns
        -------
        Viewer

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start()
        ...     room.wait()
        ...     room.watch(1, step=1).step
        1
        """
        with self.room.lock:
            tables = self._round(round)
            replay = tables[whole("table", table, 1, len(tables)) - 1].replay()
        return watch(replay, **{"seat": None, **options})

    def results(self) -> Records:
        """A record for each seat of each table, in every game.

        Returns
        -------
        Records
            A list of dicts with `to_frame()`. `bot_moves` counts the seat's moves that no person chose.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=4) as room:
        ...     room.start()
        ...     room.wait()
        ...     sum(record["payoff"] for record in room.results())
        0.0
        """
        with self.room.lock:
            return Records(dict(record) for record in results.results(self.room))

    def answers(self) -> Records:
        """A record for each answer to each question.

        Returns
        -------
        Records
            A list of dicts with `to_frame()`, each with the answer, the belief, the truth and both Brier scores.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start(until=1)
        ...     room.wait()
        ...     room.ask("my opponent has K")
        ...     room.wait()
        ...     reveal = room.reveal()
        ...     len(room.answers())
        Asked: ...
        2
        """
        with self.room.lock:
            return Records(dict(record) for record in results.answers(self.room))

    def save(self, folder: File | None = None) -> Path:
        """Write results.csv, answers.csv and each table's replay. A file that this class didn't write is backed up.

        Parameters
        ----------
        folder : path, optional
            By default a folder beside the journal, with its name.

        Returns
        -------
        pathlib.Path
            The folder.

        Examples
        --------
        >>> with tk.host(tk.game("kuhn"), port=0, rehearse=2) as room:
        ...     room.start()
        ...     sorted(file.name for file in room.save("marks").iterdir())
        ['answers.csv', 'results.csv', 'round-1-table-1.replay']
        """
        return results.save(self.room, None if folder is None else Path(folder).expanduser())

    def close(self) -> None:
        """Tell the phones that the class is over, and free the port. If real students played, save the results.

        Examples
        --------
        >>> room = tk.host(tk.game("kuhn"), port=0, rehearse=2)
        >>> room.close()
        >>> room
        <a closed class of Kuhn poker; students: 2; rounds: 0>
        """
        if not self._closed:
            self._closed = True
            del _open[next(slot for slot, other in _open.items() if other is self)]
            self._server.close()
            self._leave(self.room)

    def _take(self, room: Room, ip: str | None, public_url: str | None) -> None:
        """Go on with this room, at this address."""
        self._server.move(ip, public_url)
        old = self.room
        if old is not room:
            self._server.serve(room)
            self._leave(old)

    def _leave(self, room: Room) -> None:
        with room.lock:
            if self._widget:
                self._widget.close()
            self._widget = None
            room.close()
        if room.rounds and room.journal.kept:
            results.save(room)

    def _live(self) -> Room:
        if self._closed:
            raise ValueError("this class is closed: call tk.host again")
        return self.room

    def _round(self, round: int | None) -> list[ClassTable]:
        rounds = self.room.rounds
        if not rounds:
            raise ValueError("no round has been played yet: call start() first")
        return rounds[-1 if round is None else whole("round", round, 1, len(rounds)) - 1]

    def _tables(self, game: Game | str | None) -> list[ClassTable]:
        return [table for table in self.room.all_tables if game in (None, table.game, table.game.name)]

    def _seat_to_ask_from(self, replay: Replay, step: int, seat: int | str | None | EllipsisType) -> int | None:
        if any(table.is_recorded_in(replay) for table in self.room.playing):
            raise ValueError(
                "that table is still playing, and this question would show its cards to the class. "
                "Wait until it is over, or ask about each student's own game with ask(fact)"
            )
        who = polls.usual_seat(replay, step) if seat is ... else perspective(replay, seat)
        if who == OPEN:
            raise ValueError("with all cards open there is nothing to predict: give a seat, or None for a spectator")
        return who

    def _refresh(self) -> None:
        if widget := self._widget:
            widget.refresh()

    def _ipython_display_(self) -> None:
        with self.room.lock:
            if not (self._widget or self._closed):
                self._widget = ClassWidget(TeacherPanel(self.room, self._server), self.__repr__)
        if self._widget:
            display(self._widget)
        else:
            print(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        room = self.room
        kind = "closed" if self._closed else "live"
        return f"<a {kind} class of {room.game.title}; students: {len(room.roster)}; rounds: {len(room.rounds)}>"
