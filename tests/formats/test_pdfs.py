"""The text of PDFs and scans."""

import io

import pypdfium2 as pdfium
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from annotator.formats import limits
from annotator.formats.cells import BadRow
from annotator.formats.extraction import extract, extracting, previewing, render_page
from annotator.formats.extraction.layout import Fragment, page_text
from annotator.formats.originals import Original, Page
from tests.formats.documents import column, pdf, picture, saved_as, scan

LEFT = [
    "The patient reports that there is no",
    "fever and that she has had no",
    "chills since the day on which",
    "she was last seen in the",
    "clinic.",
]
RIGHT = [
    "A mass in the left breast was",
    "felt on examination and will be",
    "imaged next week at the main",
    "site of the hospital in the",
    "town.",
]
SIDEBAR = ["Dr Abel", "Dr Baker", "Dr Clark", "Dr Dunn", "Tel 555"]
GREY = Image.new("L", (8, 8), 200)
FAX_HEADER = (20, 15, "FROM: Clinic 555 0101 TO: Records 555 0102 PAGE 1 OF 1")


def written(*pieces, x=72, font="Helvetica", mode=0, spacing=0):
    """One line, from pieces of text and how far each is raised."""

    def draw(canvas):
        text = canvas.beginText(x, 600)
        text.setFont(font, 10)
        text.setTextRenderMode(mode)
        text.setWordSpace(spacing)
        for piece, rise in pieces:
            text.setRise(rise)
            text.textOut(piece)
        canvas.drawText(text)

    return draw


def drawn(operators):
    return lambda canvas: canvas.addLiteral(operators)


def turned(degrees):
    def turn(canvas):
        canvas.translate(306, 396)
        canvas.rotate(degrees)
        canvas.translate(-306, -396)

    return turn


def filled_in(canvas):
    form = canvas.acroForm
    form.textfield(name="name", value="Jane Roe", x=150, y=688, height=14)
    form.checkbox(name="fever", checked=False, x=58, y=670, size=10)
    form.checkbox(name="cough", checked=True, x=148, y=670, size=10)
    form.choice(name="side", value="2", options=[("Left", "1"), ("Right", "2")], x=150, y=648, height=14)


PAIRS = [*column(72, 300, "Fever", "Cough"), *column(200, 300, "No", "Yes")]
LAYOUTS = {
    "labels drawn before their values": (PAIRS, "Fever\tNo\nCough\tYes"),
    "a page on its side": ([turned(90), *PAIRS], "Fever\tNo\nCough\tYes"),
    "a page upside down": ([turned(180), *PAIRS], "Fever\tNo\nCough\tYes"),
    "a footer drawn first": ([(72, 770, "Page 1"), (72, 100, "No mass.")], "No mass.\n\nPage 1"),
    "two columns": (
        [(250, 60, "Letter"), *column(72, 100, *LEFT), *column(320, 100, *RIGHT), (72, 170, "Signed")],
        "\n\n".join(["Letter", "\n".join(LEFT), "\n".join(RIGHT), "Signed"]),
    ),
    "a sidebar": ([*column(200, 100, *LEFT), *column(72, 100, *SIDEBAR)], "\n".join([*SIDEBAR, "", *LEFT])),
    "a cell that wraps": (
        [(72, 106, "Lung"), *column(200, 100, "There is no", "mass"), (400, 106, "Final")],
        "Lung\tThere is no mass\tFinal",
    ),
    "values that only look wrapped": (
        [*column(72, 100, "HIV", "HBV"), *column(200, 100, "not detected", "not done")],
        "HIV\tnot detected\nHBV\tnot done",
    ),
    "a hyphen at a line's end": (column(72, 100, "It is non-", "invasive."), "It is non-\ninvasive."),
    "a watermark": (
        [*column(72, 400, *LEFT[:2]), turned(45), (200, 400, "COPY")],
        "\n".join([*LEFT[:2], "", "COPY"]),
    ),
    "justified words": ([written(("no mass seen", 0), spacing=15)], "no mass seen"),
    "a typewriter": ([written(("Well.  Na      140", 0), font="Courier")], "Well. Na\t140"),
    "a power of ten": ([written(("4 x10", 0), ("9", 3), ("/L, not 109", 0))], "4 x10^9/L, not 109"),
    "a letter that is drawn apart from its line": (
        [drawn("BT 1 0 0 1 72 600 Tm [(Give 5 ) -556 (g daily)] TJ 1 0 0 1 110 600 Tm (\\265) Tj ET")],
        "Give 5 µg daily",
    ),
    "a form": (
        [(72, 100, "Name"), (72, 120, "Fever"), (162, 120, "Cough"), (72, 140, "Side"), filled_in],
        "Name\tJane Roe\n☐ Fever\t☒ Cough\nSide\tRight",
    ),
    "a letterhead": ([picture(GREY), *column(72, 300, *LEFT, *RIGHT)], "\n".join(LEFT + RIGHT)),
}


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(extracting, "has_ocr", lambda: False)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_page_reads_as_it_looks(without_ocr, name):
    page, text = LAYOUTS[name]
    assert extract(pdf(page)).text == text


def test_a_scans_columns_are_told_from_its_tables_by_their_text():
    def beside(left, right):
        lines = [(at, x, line) for x, side in ((0, left), (205, right)) for at, line in enumerate(side)]
        return page_text([Fragment(line, x + at % 2, x + 204, 12 * at, 10) for at, x, line in lines], [])

    assert beside(LEFT, RIGHT) == "\n".join([*LEFT, "", *RIGHT])
    rows = beside(SIDEBAR, ["take one tablet every day"] * 5).splitlines()
    assert rows == [f"{name} take one tablet every day" for name in SIDEBAR]


def test_each_page_has_its_place_in_the_note(notes):
    content = pdf("5 µg", [], "Three")
    [note] = notes(content, name="r1.PDF")
    assert (note.document_id, note.text) == ("r1", "5 µg\n\n\n\nThree")
    assert note.original == Original(
        content, "application/pdf", (Page(0, False), Page(6, False), Page(8, False))
    )


def test_a_password_that_only_forbids_copying_is_no_obstacle():
    assert extract(pdf("Mass", encrypt=StandardEncryption("", "owner", canCopy=0))).text == "Mass"


REFUSED = {
    "has a password": pdf("Mass", encrypt="secret"),
    "damaged or cut short": pdf("Mass")[:300],
    "cut short": b"%PDF-1.4\ntrailer<</Root 1 0 R>>\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
    b"2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n3 0 obj<</Type/Page/Contents 4 0 R>>endobj\n",
    "No text was found in the PDF": pdf([]),
    "limit of 3 pages": pdf(*"abcd"),
    "limit of 100 characters": pdf(*["word " * 10] * 3),
    "The PDF can only be read by OCR.*Install Chartlight": pdf(
        [picture(GREY), FAX_HEADER, (300, 400, "RECEIVED")]
    ),
    "Page 2 of the PDF can only be read by OCR": pdf("Typed", [picture(GREY)]),
    "Page 1 of the PDF can only": pdf([picture(GREY, height=400), *column(72, 100, *LEFT, *RIGHT)], "Typed"),
    "The image can only be read by OCR": saved_as(GREY, "JPEG"),
    "The image is damaged": saved_as(GREY, "PNG")[:20],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_whole_is_refused(without_ocr, monkeypatch, cause):
    monkeypatch.setattr(limits, "PAGES", 3)
    monkeypatch.setattr(limits, "NOTE_CHARACTERS", 100)
    with pytest.raises(BadRow, match=cause):
        extract(REFUSED[cause])


def test_a_picture_that_is_not_read_is_mentioned(read):
    [note], [problem] = read(pdf("One", [picture(GREY, 300, 300), (72, 100, "Two")]))
    assert (note.text, problem.skipped) == ("One\n\nTwo", False)
    assert "has a large picture" in problem.message


def test_an_attached_file_is_mentioned():
    document, file = pdfium.PdfDocument(pdf("See the attachment.")), io.BytesIO()
    document.new_attachment("report.pdf").set_data(pdf("Mass"))
    document.save(file)
    assert "has an attached file" in extract(file.getvalue()).remark


def test_the_text_that_a_scanner_hid_is_used_and_marked(without_ocr):
    found = extract(pdf([picture(GREY), written(("No mass.", 0), mode=3)]))
    assert (found.text, found.original.pages) == ("No mass.", (Page(0, True),))


def test_only_the_scanned_pages_are_read_by_ocr():
    content, shares = pdf("Typed", [picture(scan((10, 40, "No mass is seen.")), 144, 72)], size=(144, 72)), []
    found = extract(content, shares.append)
    assert (found.text, shares) == ("Typed\n\nNo mass is seen.", [0.5, 1])
    assert found.original.pages == (Page(0, False), Page(7, True))
    with previewing():
        assert extract(content).text == f"Typed\n\n{extracting.NOT_PREVIEWED}"


def test_the_pages_of_a_fax_are_read_however_they_lie():
    page = scan(*column(10, 30, "Fever:", "Cough:"), *column(80, 30, "absent", "present"))
    first, *rest = [page.rotate(degrees, Image.BICUBIC, True, fillcolor=255) for degrees in (4, 90, 180)]
    found = extract(saved_as(first, "TIFF", save_all=True, append_images=rest))
    assert found.text == "\n\n".join(["Fever:\tabsent\nCough:\tpresent"] * 3)
    assert [page.is_ocr for page in found.original.pages] == [True] * 3


@pytest.mark.parametrize(
    ("content", "size", "shade"),
    [
        (pdf("One", [picture(GREY, 144, 72)], size=(144, 72)), (300, 150), 200),
        (saved_as(GREY, "TIFF", dpi=(200, 100), save_all=True, append_images=[GREY]), (8, 16), 200),
        (saved_as(GREY, "TIFF", save_all=True, append_images=[Image.new("RGBA", (4, 4))]), (4, 4), 255),
        (
            saved_as(GREY, "TIFF", save_all=True, append_images=[Image.new("I;16", (4, 4), 25600)]),
            (4, 4),
            100,
        ),
    ],
    ids=["PDF", "fax", "transparent", "16-bit"],
)
def test_a_page_is_shown_as_a_viewer_shows_it(content, size, shade):
    shown = Image.open(io.BytesIO(render_page(Original(content, ""), 2)))
    assert (shown.format, shown.size, shown.convert("L").getpixel((2, 2))) == ("PNG", size, shade)
    for number in (0, 3):
        with pytest.raises(BadRow, match=f"no page {number}"):
            render_page(Original(content, ""), number)
