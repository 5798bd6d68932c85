from django.urls import path, re_path

from annotator.api import (
    accounts,
    assignments,
    coding,
    imports,
    jobs,
    projects,
    questions,
    records,
    study,
    training,
    weak_labels,
)
from annotator.api.parsing import no_such_route

app_name = "api"

ROUTES = [
    ("me/", accounts.Me, "me"),
    ("tokens/", accounts.Tokens, "tokens"),
    ("tokens/<int:pk>/", accounts.TokenDetail, "token"),
    ("projects/", projects.Projects, "projects"),
    ("projects/<int:pk>/", projects.ProjectDetail, "project"),
    ("projects/<int:pk>/members/", projects.Members, "members"),
    ("projects/<int:pk>/invitations/", projects.Invitations, "invitations"),
    ("projects/<int:pk>/uploads/", imports.Uploads, "uploads"),
    ("projects/<int:pk>/imports/", imports.Imports, "imports"),
    ("projects/<int:pk>/questions/", questions.Questions, "questions"),
    ("projects/<int:pk>/export/", records.Export, "export"),
    ("projects/<int:pk>/export/counts/", records.ExportCounts, "export-counts"),
    ("projects/<int:pk>/audit/", records.AuditLog, "audit"),
    ("members/<int:pk>/", projects.MemberDetail, "member"),
    ("invitations/<int:pk>/", projects.InvitationDetail, "invitation"),
    ("uploads/<int:pk>/preview/", imports.UploadPreview, "upload-preview"),
    ("uploads/<int:pk>/import/", imports.UploadImport, "upload-import"),
    ("questions/<int:pk>/", questions.QuestionDetail, "question"),
    ("questions/<int:pk>/progress/", questions.QuestionProgress, "progress"),
    ("questions/<int:pk>/weak-labels/", weak_labels.WeakLabels, "weak-labels"),
    ("questions/<int:pk>/weak-labels/preview/", weak_labels.WeakLabelPreview, "weak-labels-preview"),
    ("questions/<int:pk>/models/", training.Models, "models"),
    ("questions/<int:pk>/agreement/", training.Agreements, "agreement"),
    ("questions/<int:pk>/codes/search/", coding.CodeSearch, "code-search"),
    ("questions/<int:pk>/experiments/", coding.Experiments, "experiments"),
    ("questions/<int:pk>/records/", records.Records, "records"),
    ("questions/<int:pk>/records/search/", records.Search, "search"),
    ("questions/<int:pk>/study/", study.Figures, "study"),
    ("questions/<int:pk>/samples/", study.Samples, "samples"),
    ("questions/<int:pk>/lock/", study.Lock, "lock"),
    ("questions/<int:pk>/next/", assignments.Next, "next"),
    ("models/<int:pk>/activate/", training.ActivateModel, "activate"),
    ("records/<int:pk>/", records.RecordDetail, "record"),
    ("assignments/<int:pk>/", assignments.AssignmentDetail, "assignment"),
    ("assignments/<int:pk>/hold/", assignments.Hold, "hold"),
    ("assignments/<int:pk>/underlinings/", assignments.Underlinings, "underlinings"),
    ("assignments/<int:pk>/finish/", assignments.Finish, "finish"),
    ("assignments/<int:pk>/answer/", assignments.GiveAnswer, "answer"),
    ("assignments/<int:pk>/draft/", assignments.Draft, "draft"),
    ("assignments/<int:pk>/aside/", assignments.PutAside, "aside"),
    ("jobs/<int:pk>/", jobs.JobDetail, "job"),
    ("jobs/<int:pk>/cancel/", jobs.CancelJob, "cancel"),
]

urlpatterns = [path(route, view.as_view(), name=name) for route, view, name in ROUTES]
urlpatterns.append(re_path("", no_such_route, name="missing"))
