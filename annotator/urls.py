from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from annotator.models import Task
from annotator.views import (
    accounts,
    audit,
    failures,
    forms,
    health,
    models,
    originals,
    projects,
    questions,
    reading,
    records,
    results,
    single_sign_on,
    study,
    suggestions,
)

ORIGINAL = [path("", originals.page, name="page"), path("<int:number>.png", originals.image, name="image")]

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/", include("annotator.api.urls")),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", accounts.SignOut.as_view(), name="sign-out"),
    path("join/<str:secret>/", accounts.join, name="join"),
    path("join/<str:secret>/sso/", single_sign_on.start, name="sso-join"),
    path("sso/", single_sign_on.start, name="sso"),
    path("sso/return/", single_sign_on.come_back, name="sso-return"),
    path("reset/<uidb64>/<token>/", accounts.Reset.as_view(), name="reset"),
    path("server/", health.status, name="server"),
    path("server/audit/", audit.log, name="server-audit"),
    path("account/", accounts.account, name="account"),
    path("", projects.projects, name="projects"),
    path("projects/<int:pk>/", projects.home, name="home"),
    path("projects/<int:pk>/import/", projects.imports, name="import"),
    path("projects/<int:pk>/members/", projects.members, name="members"),
    path("projects/<int:pk>/terms/", projects.term_lists, name="term-lists"),
    path("projects/<int:pk>/export/", projects.export, name="export"),
    path("projects/<int:pk>/audit/", audit.log, name="audit"),
    path("projects/<int:pk>/erase/", projects.erase, name="erase"),
    path("projects/<int:pk>/questions/new/", questions.new, name="new-question"),
    path("questions/<int:pk>/", questions.edit, name="question"),
    path("questions/<int:pk>/weak-labels/", questions.weak_labels, name="weak-labels"),
    path("questions/<int:pk>/model/", models.model, name="model"),
    path("questions/<int:pk>/records/", records.of_question, name="records"),
    path("questions/<int:pk>/study/", study.page, {"template": "study/page.html"}, name="study"),
    path("questions/<int:pk>/report/", study.page, {"template": "study/report.html"}, name="report"),
    path("questions/<int:pk>/mine/", reading.own_work, name="own-work"),
    *(path(f"questions/<int:pk>/{task}/", reading.work, {"task": task}, name=task) for task in Task.values),
    path("questions/<int:pk>/answers/", results.answers, name="answers"),
    path("records/<int:pk>/", reading.record, name="record"),
    path("projects/<int:pk>/forms/new/", forms.new, name="new-form"),
    path("forms/<int:pk>/", forms.build, name="form"),
    path("forms/<int:pk>/questions/new/", forms.new_question, name="new-form-question"),
    path("forms/<int:pk>/underline/", forms.choose_question, name="form-underline"),
    path("forms/<int:pk>/preview/", reading.preview, name="form-preview"),
    path("forms/<int:pk>/records/", records.of_form, name="form-records"),
    path("forms/<int:pk>/results/", results.results, name="results"),
    path("forms/<int:pk>/suggestions/", suggestions.page, name="suggestions"),
    path("forms/<int:pk>/study/", study.form_page, name="form-study"),
    path("forms/<int:pk>/report/", study.form_report, name="form-report"),
    path("forms/<int:pk>/mine/", reading.own_readings, name="form-own-work"),
    *(
        path(f"forms/<int:pk>/{task}/", reading.form_work, {"task": task}, name=f"form-{task}")
        for task in (Task.REVIEW.value, Task.ADJUDICATE.value)
    ),
    path("entries/<int:pk>/", reading.entry, name="entry"),
    path("entries/<int:pk>/notes/<int:note>/original/", include((ORIGINAL, "original"))),
]

handler400 = failures.bad_request
handler500 = failures.server_error
