"""The stories of patients who never had breast cancer, most of which a keyword or a code would flag."""

from datetime import date, timedelta

from annotator.demo.breast_cancer import BREAST_CANCER, add_side_visit
from annotator.demo.chart import Chart

_FAMILY_HISTORY = "V16.3/Z80.3"


def nothing_of_note(chart: Chart) -> None:
    add_side_visit(chart, "<idle_remark>")
    _miscode(chart, chart.some_day(), 0.03 if chart.is_female else 0)


def family_history(chart: Chart) -> None:
    _add_affected_relative(chart)
    chart.revisit("plans", "<family_history_plan>")
    day = chart.some_day()
    if chart.chance(0.5):
        chart.visit(day, "risk_counseling")
        chart.visit(chart.after(day, 18, 28), "negative_gene_call")
    _miscode(chart, day, 0.2)


def caregiver(chart: Chart) -> None:
    chart.settle(relative="sister")
    day = chart.some_day(days_left=400)
    chart.visit(day, "caregiver_visit", f"309.24/F43.22 {_FAMILY_HISTORY}")
    chart.forget("family")
    chart.carry("family", "<fathers_history>")
    chart.carry("family", f"Sister diagnosed with breast cancer in {day.year}.", since=day)
    _miscode(chart, day, 0.2)


def benign_biopsy(chart: Chart) -> None:
    if chart.chance(0.3):
        _add_affected_relative(chart)
    chart.settle(imaged_size="{0.<7..9>|1.<0..6>} cm", benign="<benign_finding>")
    found = chart.some_day(days_left=250)
    chart.visit(found, chart.random.choice(["recall_for_mass", "lump_visit"]), "611.72/N63")
    day = chart.after(found, 4, 10)
    chart.visit(day, "indeterminate_mass", "793.80/R92.8")
    day = chart.after(day, 5, 10)
    chart.visit(day, "benign_biopsy", "217/D24.<side_digit>")
    _miscode(chart, day, 0.35)
    chart.visit(chart.after(day, 1, 2), "good_news_call")
    chart.carry("surgeries", f"<side> breast {{core biopsy|bx}} {day.year} (benign)", since=day)
    _pause_screening(chart, found)


def atypia(chart: Chart) -> None:
    """A lumpectomy in all but name, an oncologist and tamoxifen, yet no cancer."""
    chart.settle(imaged_size="0.<5..9> cm")
    found = chart.some_day(days_left=400)
    chart.visit(found, "suspicious_calcifications", "793.81/R92.0")
    day = chart.after(found, 5, 10)
    chart.visit(day, "atypia_biopsy", "610.8/N60.8<side_digit>")
    chart.carry("problems", "atypical ductal hyperplasia of the <side> breast", since=day)
    day = chart.after(day, 20, 35)
    chart.visit(day, "excisional_biopsy")
    _miscode(chart, day, 0.4)
    chart.visit(chart.after(day, 4, 6), "atypia_excision")
    chart.carry("surgeries", f"<side> breast excisional biopsy {day.year}", since=day)
    day = chart.after(day, 25, 40)
    chart.visit(day, "prevention_consult", "V07.51/Z79.810")
    chart.carry("medications", "tamoxifen 20 mg daily", day, day + timedelta(5 * 365))
    chart.revisit("plans", "<prevention_plan>", day, day + timedelta(5 * 365))
    _pause_screening(chart, found)


def gene_carrier(chart: Chart) -> None:
    _add_affected_relative(chart)
    chart.settle(gene="BRCA{1|2}")
    day = chart.some_day(days_left=700)
    chart.visit(day, "risk_counseling")
    day = chart.after(day, 18, 28)
    chart.visit(day, "positive_gene_call", "V84.01/Z15.01")
    chart.carry("problems", "<gene> {mutation carrier|positive}", since=day)
    chart.revisit(
        "plans", "<gene> carrier. {No personal history of cancer.|Followed in high-risk clinic.}", day
    )
    day = chart.after(day, 30, 90)
    chart.visit(day, "risk_reduction_consult")
    day = chart.after(day, 40, 90)
    chart.visit(day, "preventive_mastectomy", "V50.41/Z40.01")
    chart.treatments.append((day - timedelta(7), day + timedelta(45)))
    _miscode(chart, day, 0.4)
    chart.visit(chart.after(day, 4, 6), "preventive_pathology")
    chart.carry("surgeries", f"{{prophylactic |risk-reducing |}}bilateral mastectomy {day.year}", since=day)
    later = chart.after(day, 150, 300)
    chart.carry("surgeries", f"risk-reducing {{BSO|salpingo-oophorectomy}} {later.year}", since=later)
    chart.revisit("breast_exam", "S/p bilateral mastectomy with reconstruction, no nodules.", since=day)
    chart.revisit("breast_screening", "Mammograms no longer needed.", since=day)
    chart.revisit("mammogram", "", since=day)


def other_cancer(chart: Chart) -> None:
    organ, codes = chart.random.choice(
        [("colon", "153.3/C18.7"), ("lung", "162.3/C34.11"), ("endometrial", "182.0/C54.1")]
    )
    _miscode(chart, _treat_other_cancer(chart, organ, codes), 0.1)


def prostate_cancer(chart: Chart) -> None:
    _treat_other_cancer(chart, "prostate", "185/C61")


def gynecomastia(chart: Chart) -> None:
    day = chart.some_day(days_left=60)
    chart.visit(day, "gynecomastia_visit", "611.72/N63")
    chart.visit(chart.after(day, 4, 10), "gynecomastia_imaging", "611.1/N62")


def _treat_other_cancer(chart: Chart, organ: str, codes: str) -> date:
    day = chart.some_day(days_left=800)
    chart.settle(cancer=f"{organ} cancer", resection=f"<{organ}_resection>", adjuvant=f"<{organ}_adjuvant>")
    chart.treatments.append((day - timedelta(45), day + timedelta(240)))
    chart.visit(day, "resection_discharge", codes)
    chart.visit(chart.after(day, 2, 4), f"{organ}_pathology")
    chart.carry("problems", f"<cancer> ({day.year})", since=day)
    chart.carry("surgeries", f"<resection> {day.year}", since=day + timedelta(1))
    chart.carry("course", f"{day:%m/%Y}: <resection> for <cancer>.")
    chart.revisit("plans", "<Cancer>, s/p surgery, followed at the cancer center.", day, day + timedelta(220))
    day = chart.after(day, 21, 35)
    chart.visit(day, "other_oncology_consult", codes)
    day = chart.after(day, 200, 230)
    chart.carry("course", "Completed adjuvant <adjuvant>.", since=day)
    chart.revisit("plans", "{History of|H/o} <cancer>, s/p surgery and <adjuvant>. {NED|In remission}.", day)
    for _ in range(3):
        chart.visit(day, "other_oncology_follow_up", codes, surveillance=f"<{organ}_surveillance>")
        day = chart.after(day, 180, 200)
    return day


def _add_affected_relative(chart: Chart) -> None:
    chart.settle(relative="{mother|mother|sister|maternal aunt}", relative_age="<39..58>")
    if chart.facts["relative"] == "sister":
        chart.settle(relative_age="<36..42>")
    chart.forget("family")
    chart.carry("family", "<affected_relative> <fathers_history>")
    chart.bill(chart.opens, _FAMILY_HISTORY)


def _pause_screening(chart: Chart, found: date) -> None:
    chart.revisit("mammogram", "", found - timedelta(330), found + timedelta(180))
    chart.revisit("breast_screening", "Breast work-up under way.", found, found + timedelta(30))
    chart.revisit("breast_exam", "Breast exam deferred.", found, found + timedelta(60))


def _miscode(chart: Chart, day: date, probability: float) -> None:
    """Bill the cancer that was only feared, ruled out or somebody else's."""
    if chart.chance(probability):
        chart.bill(day, BREAST_CANCER)
