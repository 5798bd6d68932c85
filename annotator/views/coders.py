"""What the model page shows of a coding question."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from annotator.models import Job, Question, TrainedModel
from annotator.queries.coded_reports import count_coded
from annotator.queries.codes import code_list, unlisted_codes
from annotator.views.pages import ROWS_ON_A_PAGE, last_job
from modeling import coding

UNLISTED_SHOWN = 12


def coder_context(request: HttpRequest, question: Question, shown: TrainedModel | None) -> dict[str, Any]:
    unlisted = unlisted_codes(question)
    return {
        "counts": count_coded(question),
        "unlisted": unlisted.most_common(UNLISTED_SHOWN),
        "unlisted_count": len(unlisted),
        "methods": coding.METHODS,
        "default_method": coding.DEFAULT_METHOD,
        "experiment_job": last_job(question.jobs.all(), Job.Kind.EXPERIMENT),
        "experiment": question.experiments.order_by("pk").last(),
        **(_details(request, question, shown) if shown else {}),
    }


def _details(request: HttpRequest, question: Question, shown: TrainedModel) -> dict[str, Any]:
    listed, has_trees = code_list(question), shown.method == "c45"
    coder = coding.loads(bytes(shown.file)) if has_trees else None
    overall = shown.quality.get("codes") or {code: {} for code in (coder.codes if coder else [])}
    leading = (shown.against_answers or shown.quality).get("codes", {})
    measured = {code: leading.get(code, {}) | {"overall": rates} for code, rates in overall.items()}
    rows = sorted(measured.items(), key=lambda row: (-row[1].get("support", 0), row[0]))
    page = Paginator(rows, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))
    return {
        "page": page,
        "has_both": shown.against_answers and shown.against_weak_labels,
        "codes": [
            rates | {"code": code, "description": listed.describe(code), "rules": coder and coder.rules(code)}
            for code, rates in page
        ],
    }
