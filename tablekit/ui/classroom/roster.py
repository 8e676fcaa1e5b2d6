"""The students of a class: who is here, under which name, and which phone holds each seat."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

from tablekit.language.vocabulary import fold
from tablekit.ui.classroom.entries import StudentChanges

MOST_STUDENTS = 500
LONGEST_NAME = 24


def key_of(token: object) -> str:
    """The hash of a phone's token. The journal holds only this, so reading it gives nobody a seat."""
    return sha256(ascii(token if isinstance(token, str) else None).encode()).hexdigest()


@dataclass(eq=False)
class Student:
    number: int
    name: str
    key: str
    """The hash of the token that holds the seat. It is empty while the seat is there to be claimed by name."""
    url: str = ""
    """The address at which the student joined, where their phone will look for the class."""
    simulated: bool = False
    absent: bool = False
    """Whether a bot plays for the student."""
    removed: bool = False
    phones: int = 0
    """How many browser tabs are connected for the student now."""

    @property
    def away(self) -> bool:
        return not (self.phones or self.simulated)


class Roster:
    """Iterating gives the students who are in the class. An index gives any who ever joined, by number."""

    def __init__(self) -> None:
        self._everyone: list[Student] = []
        self._by_key: dict[str, Student] = {}
        self._by_name: dict[str, Student] = {}

    def __iter__(self) -> Iterator[Student]:
        return (student for student in self._everyone if not student.removed)

    def __len__(self) -> int:
        return len(self._by_name)

    def __getitem__(self, number: int) -> Student:
        return self._everyone[number]

    @property
    def full(self) -> bool:
        return len(self) >= MOST_STUDENTS or len(self._everyone) >= 4 * MOST_STUDENTS

    def holder(self, key: str) -> Student | None:
        """The student whose phone has this key. One who was removed is found too, so that the phone can be told."""
        return self._by_key.get(key)

    def called(self, name: str) -> Student | None:
        return self._by_name.get(fold(name))

    def checked_name(self, name: str, owner: Student | None = None) -> str:
        """The name with its spaces tidied. A ValueError if it could pass for another's, a seat's or a bot's."""
        name = " ".join(name.split())
        # The two joiners belong in Persian names and in emoji.
        if not (fold(name) and len(name) <= LONGEST_NAME and re.sub("[\u200c\u200d]", "", name).isprintable()):
            raise ValueError(f"Give a name of 1 to {LONGEST_NAME} ordinary characters.")
        if re.search(r"\bp\d+\b|^bot [a-z]+$", fold(name)):
            raise ValueError("That name would be taken for a seat or a bot. Choose another.")
        if self.called(name) not in (None, owner):
            raise ValueError(
                f"{name} is here already. Add an initial, or if that is you, ask the teacher for your seat."
            )
        return name

    def add(self, name: str, key: str, url: str, simulated: bool) -> Student:
        student = Student(len(self._everyone), name, key, url, simulated)
        self._everyone.append(student)
        self._index(student)
        return student

    def change(self, student: Student, changes: StudentChanges) -> None:
        self._by_key.pop(student.key, None)
        del self._by_name[fold(student.name)]
        vars(student).update(changes)
        self._index(student)

    def _index(self, student: Student) -> None:
        if not student.removed:
            self._by_name[fold(student.name)] = student
        if student.key:
            self._by_key[student.key] = student
