import random
from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest

from modeling.errors import Refusal
from modeling.forms.answer_types import ANSWER_TYPES, Choice, Codes, Date, Number, OneChoice, SeveralChoices
from modeling.forms.summaries import MOST_BINS, group, summarise

CHOICES = (Choice("1", "Current"), Choice("2", "Former", retired=True), Choice("3", "Never"))


def summary_of(kind, values):
    """It also checks that each bar selects as many values as it counts."""
    summary = summarise(kind, [(value, 1) for value in values])
    for bar in summary.bars + summary.partial:
        found = group(kind, bar.key)
        assert (found.label, sum(map(found.holds, values))) == (bar.label, bar.records)
    return summary


def bars(kind, values):
    return [(bar.label, bar.records) for bar in summary_of(kind, values).bars]


@pytest.mark.parametrize("kind", ANSWER_TYPES.values())
def test_every_type_refuses_a_bar_that_it_cannot_have(kind):
    kind = kind(CHOICES) if kind in (OneChoice, SeveralChoices) else kind()
    for key in ("NaN:1", "1e999:2", "2019-7", "1", "٢٠١٩"):
        with pytest.raises(Refusal):
            group(kind, key)


def test_choices_keep_their_order_and_a_retired_one_shows_only_if_chosen():
    assert bars(OneChoice(CHOICES), ["3", "3"]) == [("Current", 0), ("Never", 2)]
    assert bars(SeveralChoices(CHOICES), [["1", "2"], ["1"], []]) == [
        ("Current", 2),
        ("Former (retired)", 1),
        ("Never", 0),
        ("None of these", 1),
    ]


def test_codes_come_commonest_first_and_none_is_no_code():
    kind = Codes(own={"J90": "Effusion", "none": "A code of that name"})
    assert bars(kind, [["J90", "none"], [], [], [], ["J90"]]) == [
        ("No code", 3),
        ("J90 Effusion", 2),
        ("none A code of that name", 1),
    ]


def test_a_number_on_an_edge_starts_its_bin():
    assert bars(Number(), [0.1, 0.3, 0.3, 0.7])[:3] == [
        ("0.1 to under 0.2", 1),
        ("0.2 to under 0.3", 0),
        ("0.3 to under 0.4", 2),
    ]
    assert bars(Number(whole=True), [-1, 1, 1]) == [("-1", 1), ("0", 0), ("1", 2)]
    assert bars(Number(unit="mm", whole=True), [0, 9, 10, 99])[:2] == [("0 to 9 mm", 2), ("10 to 19 mm", 1)]


def test_no_bin_is_narrower_than_the_last_digit():
    assert [count for _, count in bars(Number(), [1.9, 2.0, 2.1])] == [1, 1, 1]
    assert len(bars(Number(), [1.9, 2.05, 2.1])) == 11


@pytest.mark.parametrize("values", [[0], [25], [-1e15, 1e15], [5e-324, 1e-323], [1e15 - 0.125, 1e15]])
def test_extreme_numbers_are_each_in_one_bin(values):
    assert sum(count for _, count in bars(Number(), values)) == len(values)


def test_quartiles_are_numpys_and_bins_hold_every_number():
    rng = random.Random(0)
    for _ in range(200):
        scale, digits = 10 ** rng.randint(-1, 6), rng.randint(0, 3)
        kind = Number(whole=not digits)
        values = [kind.check(round(rng.gauss(0.5, 1) * scale, digits)) for _ in range(rng.randint(1, 30))]
        summary = summary_of(kind, values)
        assert summary == summarise(kind, list(Counter(values).items()))
        expected = np.percentile(values, [0, 25, 50, 75, 100])
        assert [each.value for each in summary.statistics] == pytest.approx(expected)
        assert sum(bar.records for bar in summary.bars) == len(values)
        assert len(summary.bars) <= MOST_BINS


def test_a_partial_date_is_never_given_a_month_or_day():
    summary = summary_of(Date(), ["2019-02-11", "2019-02", "2019"])
    assert [bar[1:] for bar in summary.bars if bar.records] == [("2019-02", 2), ("2019, month unknown", 1)]
    assert [bar[1:] for bar in summary.partial] == [
        ("Known only to the month", 1),
        ("Known only to the year", 1),
    ]
    assert [each.value for each in summary_of(Date(), ["2019-12-30", "2019-12", "2018"]).statistics] == [
        "2018",
        "2019-12",
    ]
    assert bars(Date(), ["2019", "2019"]) == [("2019", 2)]
    assert bars(Date(), ["2017-01-01", "2019"]) == [("2017", 1), ("2018", 0), ("2019", 1)]
    assert bars(Date(), ["1995", "2020-05"])[0] == ("1990 to 1999", 1)


def test_periods_hold_every_date():
    rng = random.Random(0)
    for _ in range(100):
        span = 10 ** rng.randint(1, 6)
        days = (date(1999, 12, 25) + timedelta(rng.randrange(span)) for _ in range(rng.randint(1, 20)))
        values = [day.isoformat()[: rng.choice([4, 7, 10, 10])] for day in days]
        assert sum(count for _, count in bars(Date(), values)) == len(values)
