"""Synthetic radiology reports."""

import random

from modeling.coding import CodedReport, Report

FINDINGS = {"486": "lobar pneumonia", "786.2": "cough", "591": "hydronephrosis", "511.9": "pleural effusion"}
ROUTINE = ["Bones are intact.", "Heart size is normal.", "Two views were taken.", "Prior study reviewed."]


def synthetic(count, *, underlined=False, denials=True):
    generator, reports = random.Random(0), []
    for number in range(count):
        code = list(FINDINGS)[number % len(FINDINGS)]
        denied = generator.choice([finding for other, finding in FINDINGS.items() if other != code])
        opening = f"HISTORY: {generator.choice(ROUTINE)}\nIMPRESSION: There is "
        text = f"{opening}{FINDINGS[code]}. " + f"No {denied}. " * denials + generator.choice(ROUTINE)
        span = len(opening), len(opening + FINDINGS[code]), code
        reports.append(CodedReport(text, [code], spans=[span] * underlined))
    return reports


def chosen(coder, text, **sections):
    """The chosen codes, with the text of their evidence."""
    [suggestions] = coder.suggest([Report(text, sections)])
    return {one.code: [text[start:end] for start, end in one.evidence] for one in suggestions if one.chosen}
