"""What fills every chart: chronic conditions, check-ups, mammograms, phone calls and emergencies."""

from datetime import date

from annotator.demo.chart import Chart
from annotator.demo.phrasing import bank

_MOST_NOTES = 35
_LAST_SCREENING_AGE = 76

_WOMAN = {"she": "she", "her": "her", "woman": "{woman|female}", "sex_letter": "F"}
_MAN = {"she": "he", "her": "his", "woman": "{man|male}", "sex_letter": "M"}


def introduce(chart: Chart) -> None:
    chart.facts |= _WOMAN if chart.is_female else _MAN
    side, other_side = chart.random.sample(["left", "right"], 2)
    chart.settle(
        side=side,
        other_side=other_side,
        side_digit="1" if side == "right" else "2",
        site="{10|11|12}" if side == "right" else "{12|1|2}",
        usual_weight="<125..215>" if chart.is_female else "<160..245>",
        usual_symptoms="<review_of_systems>",
        social="<household> <work> <tobacco> <alcohol>",
        allergies="<allergy>",
        density="<breast_density>",
        pcp="<doctor>",
        surgeon="<doctor>",
        oncologist="<doctor>",
    )
    chart.carry("family", "<unremarkable_family>")
    if chart.chance(0.6):
        chart.carry("surgeries", "<old_surgery>")
    chart.revisit("breast_exam", "<normal_breast_exam>" if chart.is_female else "No adenopathy.")
    chart.carry("breast_screening", "<screening_advice>" if chart.is_female else "<advice_for_men>")
    chart.revisit("mammogram", "screening_mammogram" if chart.is_female else "")


def fill_the_years(chart: Chart) -> None:
    conditions = _add_conditions(chart)
    _add_checkups(chart, conditions)
    _add_mammograms(chart)
    _add_episodes(chart, conditions)


def _add_conditions(chart: Chart) -> list[str]:
    possible = [
        name
        for name, entry in bank("conditions").items()
        if entry.get("from_age", 0) <= chart.age(chart.opens)
    ]
    conditions = chart.random.sample(possible, chart.random.randint(2, 5))
    for name in conditions:
        condition = bank("conditions")[name]
        chart.settle(**{f"{name}_drug": condition["drug"]})
        chart.carry("problems", condition["name"])
        chart.carry("medications", f"<{name}_drug> {condition['dose']}")
        chart.revisit("plans", condition["plan"])
        chart.revisit("interval", condition["interval"])
    return conditions


def _add_checkups(chart: Chart, conditions: list[str]) -> None:
    styles = chart.random.choices(["checkup_prose", "checkup_terse", "checkup_template"], k=2)
    new_doctor, handover = chart.say("<doctor>"), chart.some_day() if chart.chance(0.4) else date.max
    codes = " ".join(["V70.0/Z00.00", *(bank("conditions")[name]["codes"] for name in conditions)])
    day = chart.after(chart.opens, 0)
    while day <= chart.closes:
        if day < handover:
            chart.visit(day, styles[0], codes)
        else:
            chart.visit(day, styles[1], codes, pcp=new_doctor)
        day = chart.after(day, 330, 420)


def _add_mammograms(chart: Chart) -> None:
    day, years_apart = chart.after(chart.opens, 10, 60), chart.random.choice([1, 2])
    while day <= chart.closes and chart.age(day) < _LAST_SCREENING_AGE:
        note = chart.lines("mammogram", day)[-1]
        if note:
            chart.visit(day, note, "V76.12/Z12.31")
        due_in = 366 * (years_apart if note == "screening_mammogram" else 1)
        day = chart.after(day, due_in, due_in + 40)


def _add_episodes(chart: Chart, conditions: list[str]) -> None:
    traits = [*conditions, "female" if chart.is_female else "male"]
    possible = [episode for episode in bank("episodes").values() if episode.get("needs", traits[0]) in traits]
    for episode in chart.random.sample(possible, chart.random.randint(5, 8)):
        day = chart.quiet_day()
        if len(chart.visits) + len(episode["notes"]) > _MOST_NOTES:
            return
        for note in episode["notes"]:
            chart.visit(day, note, episode["codes"])
            day = chart.after(day, 2, 3)
        if "surgery" in episode:
            chart.carry("surgeries", f"{episode['surgery']} {day.year}", since=day)
