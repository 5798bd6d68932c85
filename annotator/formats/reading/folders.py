"""What a note's place among folders says: its patient, its ids, or who underlined it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath

from annotator.formats.reading.files import File, Folder, Unreadable
from annotator.formats.reading.options import FOLDERS, Options

NOTE_ENDINGS = (".txt", ".text", ".rtf", ".html", ".htm", ".xhtml")
RICH_ENDINGS = (".pdf", ".docx", ".png", ".jpg", ".jpeg", ".tif", ".tiff")


@dataclass(frozen=True)
class Place:
    id: str  # unique among all the files
    patient: str = ""
    note_id: str = ""  # unique within the patient
    author: str = ""
    ending: str = ""  # added to the note's id, where two files differ in nothing else


@dataclass(frozen=True)
class _Layout:
    wrappers: list[str]  # the folders that hold every note
    guess: str | None
    doubt: str = ""

    def holds(self, file: File) -> bool:
        return _folders(file.name)[: len(self.wrappers)] == tuple(self.wrappers)


def stem(name: str) -> str:
    name = name.removesuffix(".gz")
    return name.rpartition(".")[0] if name.lower().endswith((*NOTE_ENDINGS, ".zip")) else name


def beside(file: File, ending: str) -> File | None:
    return file.folder.files.get(stem(file.name) + ending) if file.folder else None


def is_readme(name: str) -> bool:
    return PurePosixPath(name).name.lower().partition(".")[0] in ("readme", "license", "licence")


def meaning_of_folders(file: File, options: Options, *, is_rich: bool = False) -> str | None:
    """What the folders stand for; None where the user has to say."""
    if options.folders or file.folder is None:
        return options.folders or "nothing"
    return (_rich_layout(file.folder, file) if is_rich else _layout(file.folder)).guess


def place_of(file: File, options: Options) -> Place:
    name = stem(file.path.rpartition("/")[2])
    return _place(file, name, _layout(file.folder), options) if file.folder else Place(name)


def rich_place_of(file: File, options: Options) -> Place:
    """Of a PDF, Word file or image. These never change the ids of the text files among them."""
    name, ending = _split(file.path.rpartition("/")[2])
    if (folder := file.folder) is None:
        return Place(name)
    layout = _rich_layout(folder, file)
    # A stray PDF does not hold up the tables beside it.
    if not (options.folders or layout.guess) and not all(_split(other)[1] for other in folder.files):
        raise Unreadable(str(FOLDERS.needed(layout.doubt)))
    if "stems" not in folder.findings:
        folder.findings["stems"] = Counter(_split(other)[0] for other in folder.files)
    has_twin = folder.findings["stems"][_split(file.name)[0]] > 1
    return replace(_place(file, name, layout, options), ending=ending if has_twin else "")


def _place(file: File, name: str, layout: _Layout, options: Options) -> Place:
    folders, meaning = _folders(file.name), options.folders or layout.guess
    if meaning is None:
        raise FOLDERS.needed(layout.doubt)
    inner = folders[len(layout.wrappers) :]
    whole = "/".join([*inner, name])
    if layout.guess != "patients" and not inner:
        inner = folders[-1:]  # The user says that the only folder is more than a wrapper.
    if meaning == "nothing" or not inner:
        return Place(whole)
    if meaning == "authors":
        return Place("/".join([*inner[1:], name]), author=inner[0])
    patient, *rest = inner[-1:] if meaning == "inner-patients" else inner
    return Place("/".join([*inner, name]), patient, "/".join([*rest, name]))


def _layout(folder: Folder) -> _Layout:
    if "layout" not in folder.findings:
        folder.findings["layout"] = _find_layout(folder)
    return folder.findings["layout"]


def _rich_layout(folder: Folder, file: File) -> _Layout:
    """That of the text files, where this is among their patients. Otherwise that of its like alone."""
    texts = _layout(folder)
    if "rich layout" not in folder.findings:
        folder.findings["rich layout"] = _layout_of(
            [
                other
                for name, other in folder.files.items()
                if name.lower().removesuffix(".gz").endswith(RICH_ENDINGS)
                and not (is_readme(name) or (texts.guess == "patients" and texts.holds(other)))
            ]
        )
    layouts = [
        texts,
        *([_rich_layout(folder.parent, file)] if folder.parent else []),
        folder.findings["rich layout"],
    ]
    layout = next((each for each in layouts if each.guess == "patients" and each.holds(file)), layouts[-1])
    if not layout.holds(file):
        return _Layout([], "nothing")
    first, *deeper = _folders(file.name)[len(layout.wrappers) :] or [""]
    is_doubtful = not _looks_like_an_id(first) and any(map(_looks_like_an_id, deeper))
    if layout.guess == "patients" and is_doubtful:
        return _Layout(layout.wrappers, None, "The outer or the inner folders may be the patients.")
    return layout


def _find_layout(folder: Folder) -> _Layout:
    if folder.parent and (outer := _layout(folder.parent)).guess == "patients":
        return outer
    return _layout_of(
        [
            file
            for name, file in folder.files.items()
            if name.lower().removesuffix(".gz").endswith((*NOTE_ENDINGS, ".zip")) and not is_readme(name)
        ]
    )


def _layout_of(notes: list[File]) -> _Layout:
    # A zip among other files is one more folder.
    places = {_folders(file.name + "/" * file.name.lower().endswith(".zip")) for file in notes}
    levels = zip(*places, strict=False)
    wrappers = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]
    if len(places) < 2:
        if wrappers and _looks_like_an_id(wrappers[-1]):
            return _Layout(
                wrappers, None, "The one folder of notes may be a patient, or just hold the files."
            )
        return _Layout(wrappers, "nothing")
    if any(beside(file, ".ann") for file in notes):
        if _are_copies(notes):
            return _Layout(wrappers, "authors")
        if not any(_looks_like_an_id(name) for place in places for name in place[len(wrappers) :]):
            return _Layout(wrappers, None, "The folders of a brat collection need not be patients.")
    return _Layout(wrappers, "patients")


def _folders(name: str) -> tuple[str, ...]:
    return tuple(map(stem, name.split("/")[:-1]))


def _split(name: str) -> tuple[str, str]:
    """The name without any ending of a note's file, and that ending."""
    name = name.removesuffix(".gz")
    bare = name.rpartition(".")[0] if name.lower().endswith(RICH_ENDINGS) else stem(name)
    return bare, name[len(bare) :]


def _looks_like_an_id(name: str) -> bool:
    return any(character.isdigit() for character in name)


def _are_copies(notes: list[File]) -> bool:
    """Whether folders repeat the same texts, as when each annotator has one."""
    sizes = defaultdict[str, list[int]](list)
    for file in notes:
        sizes[file.name.rpartition("/")[2]].append(file.size)
    repeated = [found for found in sizes.values() if len(found) > 1]
    return bool(repeated) and all(len(set(found)) == 1 for found in repeated)
