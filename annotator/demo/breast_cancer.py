"""The stories of patients who were treated for breast cancer."""

from datetime import date, timedelta

from annotator.demo.chart import Chart

_MENOPAUSE = 52
_CATARACT_AGE = 62
_FIVE_YEARS = timedelta(5 * 365)
_PERSONAL_HISTORY = "V10.3/Z85.3"
BREAST_CANCER = "{174.9/C50.91<side_digit>|174.4/C50.41<side_digit>|174.9/C50.919}"
_MALE_BREAST_CANCER = "175.9/C50.92<side_digit>"


def invasive(chart: Chart) -> None:
    subtypes = ["hormonal"] * 4 + ["her2", "triple_negative"]
    subtype = chart.random.choice(subtypes) if chart.is_female else "hormonal"
    has_node = chart.chance(0.3)
    keeps_breast = chart.is_female and chart.chance(0.65)
    millimetres = chart.random.randint(11, 34)
    is_large = millimetres > 20
    is_lobular = subtype == "hormonal" and chart.is_female and chart.chance(0.2)
    chart.settle(
        histology=f"invasive {'lobular' if is_lobular else 'ductal'} carcinoma",
        short_histology="ILC" if is_lobular else "IDC",
        grade="{1|2|2}" if subtype == "hormonal" else "{2|3|3}",
        size=f"{millimetres / 10} cm",
        imaged_size=f"{(millimetres + chart.random.randint(-3, 2)) / 10} cm",
        receptors=f"<{subtype}_receptors>",
        stains=f"<{subtype}_stains>",
        nodes=f"{'one' if has_node else 'none'} of {{two|three|four}}",
        tnm=f"pT{'2' if is_large else '1c'} pN{'1a' if has_node else '0'}",
        stage=("IA", "IIA", "IIB")[is_large + has_node],
        operation="{lumpectomy|partial mastectomy}" if keeps_breast else "{total|simple} mastectomy",
        node_surgery=" with sentinel node biopsy",
        diagnosis="{<side> breast cancer|<short_histology> of the <side> breast|breast cancer (<side>)}",
    )
    code = BREAST_CANCER if chart.is_female else _MALE_BREAST_CANCER
    found = chart.some_day(days_left=700)
    if chart.is_female and chart.chance(0.6):
        chart.visit(found, "recall_for_mass", "793.80/R92.8")
    else:
        chart.visit(found, "lump_visit", "611.72/N63")
    day = chart.after(found, 4, 10)
    chart.visit(day, "suspicious_mass")
    day = _diagnose(chart, day, "invasive_biopsy", code)
    day = _operate(chart, day, "invasive_excision", code, keeps_breast=keeps_breast)

    has_chemotherapy = subtype != "hormonal" or has_node
    has_radiation = keeps_breast or has_node
    chart.settle(
        regimen=f"<{subtype}_regimen>",
        advice=" ".join(
            ["<chemotherapy_advice>" if has_chemotherapy else "<no_chemotherapy_advice>"]
            + ["<radiation_advice>"] * has_radiation
            + ["<endocrine_advice>"] * (subtype == "hormonal")
        ),
    )
    day = chart.after(day, 14, 24)
    chart.visit(day, "oncology_consult", code)
    if has_chemotherapy:
        day = _give_chemotherapy(chart, day, code)
    if has_radiation:
        day = _irradiate(chart, day, code, target="breast" if keeps_breast else "chest wall")
    _follow(chart, found, day, code, is_hormonal=subtype == "hormonal", keeps_breast=keeps_breast)
    if subtype == "her2":
        chart.revisit("therapy", "<on_trastuzumab>", until=found + timedelta(450))


def in_situ(chart: Chart) -> None:
    chart.settle(
        histology="ductal carcinoma in situ",
        grade="{2|3}",
        size="{0.<6..9>|1.<0..8>} cm",
        imaged_size="<size>",
        receptors="{ER positive|ER+}",
        stage="0",
        operation="{lumpectomy|partial mastectomy}",
        node_surgery="",
        diagnosis="{DCIS of the <side> breast|<side> breast DCIS}",
    )
    code = "233.0/D05.1<side_digit>" + (f" {BREAST_CANCER}" if chart.chance(0.4) else "")
    found = chart.some_day(days_left=500)
    chart.visit(found, "suspicious_calcifications", "793.81/R92.0")
    day = _diagnose(chart, found, "in_situ_biopsy", code)
    day = _operate(chart, day, "in_situ_excision", code, keeps_breast=True)
    day = _irradiate(chart, day, code, target="breast")
    _follow(chart, found, day, code, is_hormonal=chart.chance(0.6), keeps_breast=True)


def remote(chart: Chart) -> None:
    """Treated elsewhere, years before the chart opens, and remembered in the problem list."""
    keeps_breast = chart.chance(0.5)
    _settle_long_ago(chart, keeps_breast=keeps_breast)
    chart.carry("problems", "<remote_problem>")
    chart.carry("surgeries", "[[<side> <operation> <year>]]")
    chart.revisit("plans", "<remote_plan>")
    _change_breast_care(chart, date.min, keeps_breast=keeps_breast)
    chart.bill(chart.some_day(), BREAST_CANCER if chart.chance(0.35) else _PERSONAL_HISTORY)


def recurrent(chart: Chart) -> None:
    remote(chart)
    day = chart.after(chart.closes, -420, -300)
    chart.forget("plans")
    chart.revisit("plans", "<remote_plan>", until=day)
    chart.treatments.append((day - timedelta(90), chart.closes))
    codes = f"{BREAST_CANCER} 198.5/C79.51"
    chart.visit(day, "bone_pain_emergency", "724.2/M54.5")
    day = chart.after(day, 6, 12)
    chart.visit(day, "bone_biopsy", codes)
    day = chart.after(day, 5, 9)
    chart.visit(day, "metastatic_consult", codes)
    chart.carry("problems", "[[breast cancer metastatic to bone]]", since=day)
    chart.carry("medications", "[[letrozole 2.5 mg daily]]", since=day)
    chart.revisit("plans", "[[Metastatic breast cancer, on letrozole]] per Dr. <oncologist>.", since=day)
    chart.revisit("mammogram", "", since=day)
    chart.revisit("breast_screening", "Imaging per oncology.", since=day)
    for _ in range(2):
        day = chart.after(day, 85, 100)
        chart.visit(day, "metastatic_follow_up", codes)


def mentioned_once(chart: Chart) -> None:
    """One line in one note is all that the chart knows, and no code says so."""
    _settle_long_ago(chart, keeps_breast=True)
    chart.revisit("mammogram", "")
    chart.revisit("breast_exam", "Breast exam {deferred|deferred to gynecology}.")
    chart.revisit("breast_screening", "{Gets mammograms|Mammograms are done} at an outside facility.")
    add_side_visit(chart, "<passing_mention>")


def add_side_visit(chart: Chart, remark: str) -> None:
    """A visit about something else, in which the remark is made in passing."""
    day = chart.some_day()
    visits = [("shoulder_visit", "726.10/M75.80"), ("skin_visit", "702.19/L82.1")]
    if chart.age(day) >= _CATARACT_AGE:
        visits.append(("cataract_evaluation", "366.9/H26.9"))
    chart.visit(day, *chart.random.choice(visits), remark=remark)


def _settle_long_ago(chart: Chart, *, keeps_breast: bool) -> None:
    chart.settle(
        year=str(chart.opens.year - chart.random.randint(7, 18)),
        operation="lumpectomy" if keeps_breast else "mastectomy",
        adjuvant="{radiation|XRT}" if keeps_breast else "{chemotherapy|5 years of tamoxifen}",
    )


def _diagnose(chart: Chart, imaged: date, pathology: str, code: str) -> date:
    day = chart.after(imaged, 5, 10)
    chart.settle(year=str(day.year))
    chart.visit(day, pathology, code)
    chart.carry("course", f"{day:%m/%Y}: [[core biopsy, <side> breast: <histology>, <receptors>]].")
    chart.visit(chart.after(day, 1, 2), "bad_news_call")
    chart.carry("problems", "[[<diagnosis>{ dx <year>|, diagnosed <year>|}]]", since=day)
    chart.revisit("breast_exam", "Breast exam deferred to the breast clinic.", since=imaged)
    chart.revisit("breast_screening", "Breast imaging per the breast clinic.", since=imaged)
    day = chart.after(day, 7, 12)
    chart.visit(day, "surgery_consult", code)
    return day


def _operate(chart: Chart, consulted: date, pathology: str, code: str, *, keeps_breast: bool) -> date:
    day = chart.after(consulted, 10, 24)
    chart.visit(day, "lumpectomy" if keeps_breast else "mastectomy", code)
    if not keeps_breast:
        chart.visit(day + timedelta(1), "mastectomy_discharge")
    chart.visit(chart.after(day, 4, 6), pathology)
    chart.carry("course", f"{day:%m/%Y}: [[<side> <operation><node_surgery>, stage <stage>]].", since=day)
    chart.carry("surgeries", f"[[<side> <operation> {day.year}]]", since=day + timedelta(2))
    return day


def _give_chemotherapy(chart: Chart, advised: date, code: str) -> date:
    started = chart.after(advised, 7, 14)
    for cycle in (1, 3):
        day = started + timedelta(weeks=3 * (cycle - 1))
        tolerance = "<first_cycle>" if cycle == 1 else "<later_cycle>"
        chart.visit(day, "chemotherapy", f"{code} V58.11/Z51.11", cycle=str(cycle), tolerance=tolerance)
    if chart.chance(0.3):
        chart.visit(day + timedelta(12), "neutropenic_fever", "288.03/D70.1")
    ended = started + timedelta(weeks=15)
    chart.carry("course", f"{started:%m/%Y} to {ended:%m/%Y}: [[adjuvant <regimen>]].", since=ended)
    return ended


def _irradiate(chart: Chart, ready: date, code: str, *, target: str) -> date:
    is_short = target == "breast" and chart.chance(0.6)
    chart.settle(target=target, dose="42.56 Gy in 16 fractions" if is_short else "50 Gy in 25 fractions")
    day = chart.after(ready, 18, 28)
    chart.visit(day, "radiation_consult", code)
    day = chart.after(day, 35 if is_short else 48)
    chart.visit(day, "radiation_summary", f"{code} V58.0/Z51.0")
    chart.carry("course", f"{day:%m/%Y}: [[completed radiation to the <side> <target>]], <dose>.", since=day)
    return day


def _follow(
    chart: Chart, found: date, treated: date, code: str, *, is_hormonal: bool, keeps_breast: bool
) -> None:
    chart.treatments.append((found - timedelta(10), treated + timedelta(30)))
    chart.revisit("mammogram", "", since=found - timedelta(330))
    chart.revisit("plans", "<active_plan>", since=found + timedelta(25), until=treated)
    chart.revisit("plans", "<survivor_plan>", since=treated)
    _change_breast_care(chart, treated + timedelta(60), keeps_breast=keeps_breast)
    chart.revisit("therapy", "<observation>")
    if is_hormonal:
        is_tamoxifen = chart.age(treated) < _MENOPAUSE or not chart.is_female
        chart.settle(pill="tamoxifen 20 mg" if is_tamoxifen else "{anastrozole 1 mg|letrozole 2.5 mg}")
        day = chart.after(treated, 10, 20)
        chart.carry("course", f"{day:%m/%Y}: [[started <pill> daily]].", since=day)
        chart.carry("medications", "[[<pill> daily]]", day, day + _FIVE_YEARS)
        chart.revisit("therapy", "<on_tamoxifen>" if is_tamoxifen else "<on_aromatase_inhibitor>")
    day = treated
    for days in (90, 180, 360, 360):
        day = chart.after(day, days, days + 25)
        chart.visit(day, "oncology_follow_up", f"{code} {_PERSONAL_HISTORY}")


def _change_breast_care(chart: Chart, since: date, *, keeps_breast: bool) -> None:
    surgery = "lumpectomy" if keeps_breast else "mastectomy"
    chart.revisit("breast_exam", f"<exam_after_{surgery}>", since=since)
    if chart.is_female:
        chart.revisit("breast_screening", "Continue yearly mammogram.", since=since)
        chart.revisit("mammogram", f"mammogram_after_{surgery}", since=since)
    else:
        chart.revisit("breast_screening", "<advice_for_men>", since=since)
