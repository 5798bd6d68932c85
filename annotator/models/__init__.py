"""Tables and constraints. Rules live in `actions`."""

from annotator.models.accounts import ApiToken, Invitation, SignInAttempt, User
from annotator.models.audit import AuditEvent
from annotator.models.cases import Case, Sample
from annotator.models.delegations import DelegatedAnswer, Delegation
from annotator.models.documents import Document, Import, ImportProblem, Note
from annotator.models.files import Export, ExportChunk, Upload, UploadChunk
from annotator.models.forms import Entry, Form
from annotator.models.jobs import Job, Worker
from annotator.models.originals import OriginalChunk, OriginalFile
from annotator.models.projects import Erasure, Membership, Project, Role, TermList
from annotator.models.questions import Guideline, LabelRule, LockedReport, Question
from annotator.models.search_index import IndexedRecord
from annotator.models.sources import AnswerSource, ProposedAnswer
from annotator.models.statuses import GIVEN_REASONS, SETTLED, UNANSWERED, UNSETTLED, WAITING, Missing, Status
from annotator.models.suggestions import (
    CachedSuggestions,
    DismissedSentence,
    Relearning,
    SentenceVectors,
    SuggesterVersion,
)
from annotator.models.training import Experiment, Highlight, TrainedModel
from annotator.models.work import Assignment, Mark, Reading, Rejection, Review, Task, Underlining

__all__ = [
    "GIVEN_REASONS",
    "SETTLED",
    "UNANSWERED",
    "UNSETTLED",
    "WAITING",
    "AnswerSource",
    "ApiToken",
    "Assignment",
    "AuditEvent",
    "CachedSuggestions",
    "Case",
    "DelegatedAnswer",
    "Delegation",
    "DismissedSentence",
    "Document",
    "Entry",
    "Erasure",
    "Experiment",
    "Export",
    "ExportChunk",
    "Form",
    "Guideline",
    "Highlight",
    "Import",
    "ImportProblem",
    "IndexedRecord",
    "Invitation",
    "Job",
    "LabelRule",
    "LockedReport",
    "Mark",
    "Membership",
    "Missing",
    "Note",
    "OriginalChunk",
    "OriginalFile",
    "Project",
    "ProposedAnswer",
    "Question",
    "Reading",
    "Rejection",
    "Relearning",
    "Review",
    "Role",
    "Sample",
    "SentenceVectors",
    "SignInAttempt",
    "Status",
    "SuggesterVersion",
    "Task",
    "TermList",
    "TrainedModel",
    "Underlining",
    "Upload",
    "UploadChunk",
    "User",
    "Worker",
]
