"""A patient's chart while it is being made up: what happened when, and what clinicians knew by then."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random

from annotator.demo.phrasing import expand

_FIRST_DAY_OF_ICD_10 = date(2015, 10, 1)
_SATURDAY = 5


@dataclass(frozen=True)
class Visit:
    day: date
    note: str
    facts: dict[str, str]


@dataclass(frozen=True)
class Entry:
    """A line that notes carry in one section, such as "medications", for as long as it holds."""

    section: str
    text: str
    since: date
    until: date


@dataclass
class Chart:
    random: Random
    is_female: bool
    born: date
    opens: date
    closes: date
    facts: dict[str, str] = field(default_factory=dict)
    visits: list[Visit] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    treatments: list[tuple[date, date]] = field(default_factory=list)
    bills: list[tuple[date, str]] = field(default_factory=list)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def age(self, day: date) -> int:
        return day.year - self.born.year - ((day.month, day.day) < (self.born.month, self.born.day))

    def after(self, day: date, earliest: int, latest: int | None = None) -> date:
        """A working day, about so many days later."""
        day += timedelta(self.random.randint(earliest, latest or earliest))
        return day + timedelta(7 - day.weekday()) if day.weekday() >= _SATURDAY else day

    def some_day(self, *, days_left: int = 30) -> date:
        return self.after(self.opens, 30, (self.closes - self.opens).days - days_left)

    def quiet_day(self) -> date:
        """A day clear of cancer treatment, on which a note can leave it unmentioned."""
        while True:
            day = self.some_day()
            if not any(start <= day <= end for start, end in self.treatments):
                return day

    def say(self, template: str) -> str:
        return expand(template, self.facts, self.random)

    def settle(self, **templates: str) -> None:
        """Choose these facts once, so that every note agrees on them."""
        for name, template in templates.items():
            self.facts[name] = self.say(template)

    def visit(self, day: date, note: str, codes: str = "", **facts: str) -> None:
        if day <= self.closes:
            self.visits.append(Visit(day, note, facts))
            self.bill(day, codes)

    def bill(self, day: date, codes: str) -> None:
        """`codes` holds pairs such as "401.9/I10": the ICD-9 code and its ICD-10 successor."""
        if day <= self.closes:
            self.bills += [
                (day, pair.split("/")[day >= _FIRST_DAY_OF_ICD_10]) for pair in self.say(codes).split()
            ]

    def carry(self, section: str, template: str, since: date = date.min, until: date = date.max) -> None:
        """Add a line that is copied forward word for word."""
        self.entries.append(Entry(section, self.say(template), since, until))

    def revisit(self, section: str, template: str, since: date = date.min, until: date = date.max) -> None:
        """Add a line that is put in fresh words each time."""
        self.entries.append(Entry(section, template, since, until))

    def forget(self, section: str) -> None:
        self.entries = [entry for entry in self.entries if entry.section != section]

    def lines(self, section: str, day: date) -> list[str]:
        return [e.text for e in self.entries if e.section == section and e.since <= day < e.until]
