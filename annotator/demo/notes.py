"""Writing a chart's visits up as notes, each knowing only what had happened by its date."""

from dataclasses import dataclass

from annotator.demo.chart import Chart, Visit
from annotator.demo.phrasing import bank, expand, hard_wrap, lift_evidence
from modeling.text.words import Span


@dataclass(frozen=True)
class DemoNote:
    id: str
    date: str
    note_type: str
    text: str
    evidence: list[Span]


def write_notes(chart: Chart, patient_id: str) -> list[DemoNote]:
    notes = []
    for number, visit in enumerate(sorted(chart.visits, key=lambda visit: visit.day), start=1):
        form = bank("notes")[visit.note]
        marked = expand(form["text"], _facts(chart, visit), chart.random)
        text, evidence = lift_evidence(marked.replace("..", "."))  # A sentence may end in "b.i.d."
        if form["type"] == "Pathology":
            text = hard_wrap(text)
        notes.append(
            DemoNote(f"{patient_id}-{number:02d}", visit.day.isoformat(), form["type"], text, evidence)
        )
    return notes


def _facts(chart: Chart, visit: Visit) -> dict[str, str]:
    def lines(section: str) -> list[str]:
        return chart.lines(section, visit.day) or ["none"]

    facts = {
        "age": str(chart.age(visit.day)),
        "weight": str(int(chart.facts["usual_weight"]) + chart.random.randint(-4, 4)),
        "plans": "\n".join(f"{number}. {plan}" for number, plan in enumerate(lines("plans"), start=1)),
        "plans_terse": "\n".join(f"# {plan}" for plan in lines("plans")),
        "interval": " ".join(chart.lines("interval", visit.day)) or "<no_news>",
        "family": " ".join(lines("family")),
        "course": "\n".join(lines("course")),
        "symptoms": _review_of_systems(chart),
    }
    for section in ("problems", "surgeries", "medications"):
        facts[section] = ", ".join(lines(section))
        facts[f"{section}_list"] = "\n".join(f"- {line}" for line in lines(section))
    for section in ("breast_exam", "breast_screening", "therapy"):
        facts[section] = lines(section)[-1]
    return chart.facts | facts | visit.facts


def _review_of_systems(chart: Chart) -> str:
    """Copied from visit to visit, now and then with one word changed."""
    copied = chart.facts["usual_symptoms"]
    if chart.chance(0.25):
        symptom = chart.random.choice(["fatigue", "heartburn", "joint pain", "headache"])
        return copied.replace(f"No {symptom}", f"Occasional {symptom}")
    return copied
