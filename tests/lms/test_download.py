"""Names are typed out here as each system writes them, not made by the synthetic writer."""

import os
import stat
import zipfile
from datetime import UTC, datetime

import pytest

from svmcourse.errors import CourseError
from svmcourse.lms import archive, download
from svmcourse.lms.download import read_download
from svmcourse.lms.feedback import Parcel, feedback_zip
from svmcourse.lms.submissions import Kind, Sender
from tests.lms.files import unzipped, zipped

HW = "03-separation"


def contents(files):
    return files if isinstance(files, dict) else {name: name for name in files}


@pytest.fixture
def read_zip(tmp_path):
    def read(files):
        data = files if isinstance(files, bytes) else zipped(contents(files))
        (tmp_path / "in.zip").write_bytes(data)
        return read_download(tmp_path / "in.zip", tmp_path / "scratch", HW)

    return read


@pytest.fixture
def read_folder(tmp_path):
    def read(files):
        for name, content in contents(files).items():
            path = tmp_path / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_download(tmp_path / "in", tmp_path / "scratch", HW)

    return read


@pytest.fixture(params=["read_zip", "read_folder"])
def read(request):
    return request.getfixturevalue(request.param)


def by_id(result):
    return {submission.sender.key: submission for submission in result.submissions}


@pytest.mark.parametrize("top", ["", "Course HW3/", "Downloads/b/"])
@pytest.mark.parametrize(
    ("name", "kind", "student", "person"),
    [
        ("doejane_1234_98765_hw1.ipynb", "canvas", "1234", "doejane"),
        ("doejane_LATE_1234_98765_hw1-1.ipynb", "canvas", "1234", "doejane"),
        ("doejane_1234_98765_03_separation_2_1.ipynb", "canvas", "1234", "doejane"),
        ("team_7_1234_98765_hw1.ipynb", "canvas", "1234", "team_7"),
        ("team_7_LATE_1234_98765_20261005_hw.ipynb", "canvas", "1234", "team_7"),
        ("20261_1234_98765_hw1.ipynb", "canvas", "1234", "20261"),
        ("王小明_1234_98765_作业 (1).ipynb", "canvas", "1234", "王小明"),
        ("anon_aB3xZ_98765_hw1.ipynb", "canvas", "anon_aB3xZ", "anon"),
        ("LATE_anon_12345_98765_hw1.ipynb", "canvas", "anon_12345", "anon"),
        ("doejane_1234_text.html", "canvas", "1234", "doejane"),
        ("Jane Doe_123_assignsubmission_file/hw.ipynb", "moodle", "123", "Jane Doe"),
        ("Jane Doe_123_assignsubmission_file_/a/hw.ipynb", "moodle", "123", "Jane Doe"),
        ("Jane Doe_123_assignsubmission_file_hw_1_2_x.ipynb", "moodle", "123", "Jane Doe"),
        ("Participant_123_assignsubmission_file/hw.ipynb", "moodle", "123", "Participant"),
        ("HW 1_jdoe_attempt_2016-01-30-15-30-10_hw.ipynb", "blackboard", "jdoe", "jdoe"),
        ("12-34 - Jane Doe - Sep 24, 2024 926 PM/hw.ipynb", "brightspace", "12", "Jane Doe"),
        ("12-34 - A Li-Wu - Sep 4, 2024 1226 AM - hw.ipynb", "brightspace", "12", "A Li-Wu"),
    ],
)
def test_lms_names(read, top, name, kind, student, person):
    result = read({top + name: "work", "__MACOSX/._x": "", top + "index.html": ""})
    (submission,) = result.submissions
    assert (result.kind, result.strays, result.skipped) == (kind, [], [])
    assert (submission.sender.key, submission.sender.name) == (student, person)
    assert submission.late_flag == ("LATE" in name)
    assert [(f.name, f.path.read_text()) for f in submission.files] == [(top + name, "work")]


def test_canvas_orders_by_attachment_and_a_pdf_is_no_later_attempt(read):
    names = ["doe_12_9999_hw.ipynb", "doe_12_10000_hw-1.ipynb", "doe_12_10001_hw.pdf"]
    result = read([*names, "notes.docx", "marks.csv"])
    old, new, pdf = result.submissions[0].files
    assert [old.name, new.name, pdf.name] == names
    assert old.order < new.order == pdf.order
    assert new.submitted is None
    assert [f.path.read_text() for stray in result.strays for f in stray.files] == ["notes.docx"]
    assert [name for name, _ in result.skipped] == ["marks.csv"]


def test_the_class_settles_a_canvas_name_with_two_readings(read_zip):
    result = read_zip(["doe_12_98765_20261005_hw.ipynb", "li_13_98770_hw.ipynb"])
    assert set(by_id(result)) == {"12", "13"}


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard_attempts_and_underscores(read, receipts):
    files = {}
    for user, time in [("j_doe", "15-30-10"), ("j_doe", "09-00-00"), ("li", "10-00-00")]:
        stem = f"Problem_Set_1_{user}_attempt_2016-01-30-{time}"
        files |= {f"{stem}_hw.ipynb": time, f"{stem}_notes.txt": ""}
        if receipts:
            files[f"{stem}.txt"] = f"Name: Jane Doe ({user})\r\nAssignment: Problem_Set_1"
    result = read(files)
    doe = by_id(result)["j_doe"]
    assert (set(by_id(result)), result.strays, result.skipped) == ({"j_doe", "li"}, [], [])
    assert doe.sender.name == ("Jane Doe" if receipts else "j_doe")
    assert doe.files[0].order == doe.files[1].order < doe.files[2].order == doe.files[3].order
    assert doe.files[-1].submitted == datetime(2016, 1, 30, 15, 30, 10)


def test_blackboard_receipt_alone(read_zip):
    result = read_zip({"HW_s_1_attempt_2016-01-30-15-30-10.txt": "Name: A B (s_1)"})
    assert by_id(result)["s_1"].problem == "The attempt holds no file."


def test_brightspace_orders_by_time_and_keeps_namesakes_apart(read):
    stamps = ["Sep 24, 2024 1205 AM", "Sep 24, 2024 926 PM", "Sep 24, 2024 1026 PM"]
    names = [f"1-9 - Jane Doe - {stamp}/hw.ipynb" for stamp in stamps]
    result = by_id(read([*names, "2-9 - Jane Doe - Oct 1, 2024 100 AM/hw.ipynb"]))
    assert [file.submitted.hour for file in result["1"].files] == [0, 21, 22]
    assert result["1"].sender.name == result["2"].sender.name == "Jane Doe"
    assert len(result["2"].files) == 1


@pytest.mark.parametrize("separator", ["/", " - "])
@pytest.mark.parametrize(
    ("middle", "login", "time"),
    [
        ("N0123456 - Ann Lee- 5 October 2026 1205", "N0123456", "10-05 12:05"),
        ("ann.lee - Ann Lee - Oct 5, 2026 1205 AM", "ann.lee", "10-05 00:05"),
        ("Ann Lee - Oct 5, 2026 926 p.m.", "", "10-05 21:26"),
        ("Ann Lee - Oct. 5, 2026 1226 a.m.", "", "10-05 00:26"),
        ("Ann Lee - 5 oktober 2026 2126", "", "10-05 21:26"),
        ("Ann Lee - 5 mei 2026 926", "", "05-05 09:26"),
        ("Ann Lee - 5 févr. 2026 21 h 26", "", "02-05 21:26"),
        ("Ann Lee - 5 de diciembre de 2026 926 p. m.", "", "12-05 21:26"),
        ("Ann Lee - 5. März 2026 21.26", "", "03-05 21:26"),
    ],
)
def test_brightspace_names_vary(read_zip, middle, login, time, separator):
    result = read_zip([f"12345-67890 - {middle}{separator}a.ipynb"])
    (ann,) = result.submissions
    assert ann.sender == Sender(Kind.BRIGHTSPACE, "12345", "Ann Lee", login)
    assert (ann.submitted, result.skipped) == (datetime.fromisoformat(f"2026-{time}"), [])


def test_an_unknown_month_costs_one_student_the_order_and_stops_nobody(read_zip):
    stamps = [("1-9 - Ann Lee", "5 Oct"), ("1-9 - Ann Lee", "6 Xyz"), ("2-9 - Wei Li", "7 Oct")]
    result = read_zip([f"{who} - {day} 2026 1205/a.ipynb" for who, day in stamps])
    ann, wei = result.submissions
    assert (ann.bad_stamp, [file.submitted for file in ann.files]) == (True, [None, None])
    assert "6 Xyz 2026" in dict(result.skipped)["Ann Lee"]
    assert wei.submitted == datetime(2026, 10, 7, 12, 5)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ann.ipynb", "bob.pdf", "cy/hw.ipynb"], {"ann": 1, "bob": 1, "cy": 1}),
        (["ann.ipynb", "ann (1).ipynb", "ann-Copy1.ipynb", "ann.pdf"], {"ann": 4}),
        (["ann (2).ipynb", "ann2.ipynb", "a.b.ipynb.json"], {"ann": 1, "ann2": 1, "a.b": 1}),
        ([f"{HW}.ipynb", f"{HW} (1).ipynb"], {HW: 1, f"{HW} (1)": 1}),
        (["hw_26_1_ann.ipynb", "hw_26_1_bo.ipynb"], {"hw_26_1_ann": 1, "hw_26_1_bo": 1}),
        (["week 3/ann.ipynb", "week 3/bob.ipynb"], {"ann": 1, "bob": 1}),
        (["week 3/ann/hw.ipynb"], {"ann": 1}),
        (["handins/ann.ipynb"], {"ann": 1}),
        (["ann/hw (1).ipynb", "ann/.ipynb_checkpoints/hw.ipynb"], {"ann": 1}),
        ([f"ann/{HW}.ipynb", "ann/scratch.ipynb"], {"ann": 2}),
        ([f"ann/{HW}/{HW}.ipynb"], {"ann": 1}),
        (["Zoë O'Neil.ipynb", "प्रिया.ipynb"], {"Zoë O'Neil": 1, "प्रिया": 1}),
    ],
)
def test_plain_folders(read, names, expected):
    result = read(names)
    assert result.kind == "folder"
    assert {s.sender.key: len(s.files) for s in result.submissions} == expected
    assert {(f.order, f.submitted) for s in result.submissions for f in s.files} == {((), None)}


@pytest.mark.parametrize("top", ["", "submitted/", "course/submitted/"])
def test_nbgrader_layout(read, top):
    files = {
        f"{top}ann/{HW}/{HW}.ipynb": "this",
        f"{top}ann/{HW}/timestamp.txt": "2026-10-05 12:00:00.123456 UTC\n",
        f"{top}ann/02-distance/02-distance.ipynb": "other",
        f"{top}bob/02-distance/02-distance.ipynb": "other",
    }
    if top:
        files[top.replace("submitted", "source") + f"{HW}/{HW}.ipynb"] = "master"
    (ann,) = read(files).submissions
    assert [file.path.read_text() for file in ann.files] == ["this"]
    assert ann.files[0].submitted == datetime(2026, 10, 5, 12, 0, 0, 123456, UTC)


def test_a_time_stamp_that_is_unreadable_or_the_students_own_is_not_used(read):
    own = zipped({"hw.ipynb": "", "timestamp.txt": "2020-01-01 00:00 UTC"})
    result = read({"ann/hw.ipynb": "", "ann/timestamp.txt": "soon", "bob.zip": own})
    assert {file.submitted for s in result.submissions for file in s.files} == {None}
    assert "not used as a time stamp" in dict(result.skipped)["ann"]
    assert [submission.bad_stamp for submission in result.submissions] == [True, False]


def test_ids_are_safe_and_distinct(read_zip):
    stems = ["ann", "Ann", "ANN", "a<b", "a>b", "CON", "-rf", "x" * 300, "a*[1]", "end."]
    ids = [s.sender.key for s in read_zip([f"{stem}.ipynb" for stem in stems]).submissions]
    assert len({name.casefold() for name in ids}) == len(stems)
    assert "ann" in ids
    for name in ids:
        assert len(name) < 120
        assert not set(name) & set('<>*[]/\\:"')
        assert not name.startswith(("-", "CON"))
        assert not name.endswith(".")


def test_utf8_names_without_the_flag_and_backslashes(read_zip):
    data = zipped({"zoXX\\hw.ipynb": "", "bob\\hw.ipynb": ""}).replace(b"XX", "ë".encode())
    assert set(by_id(read_zip(data))) == {"zoë", "bob"}


def test_a_students_zip_is_opened_one_level(read):
    inner = zipped(
        {"w/hw.ipynb": "work", "__MACOSX/w/._hw.ipynb": "", "more.zip": zipped({"a": ""})}
    )
    files = read({"doe_1_2_hw.zip": inner}).submissions[0].files
    assert [f.name for f in files] == ["doe_1_2_hw.zip/more.zip", "doe_1_2_hw.zip/w/hw.ipynb"]
    assert files[1].path.read_text() == "work"


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a/../../x", "C:\\x", "..\\x.ipynb"])
def test_an_escaping_path_refuses_the_download(read_zip, tmp_path, name):
    with pytest.raises(CourseError, match="outside its folder"):
        read_zip(["ann.ipynb", name])
    assert not (tmp_path / "scratch").exists()


def link_member():
    info = zipfile.ZipInfo("hw.ipynb")
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (zipped({"../x.ipynb": ""}), "outside its folder"),
        (zipped({"hw.ipynb": "x" * 5001}), "for one file"),
        (zipped({link_member(): "elsewhere"}), "link"),
        (zipped({"a/" * 13 + "hw.ipynb": ""}), "12 folders deep"),
        (zipped({"hw.ipynb": "x" * 99}).replace(b"PK\x03\x04", b"XXXX"), "damaged"),
        (zipped({}), "empty"),
        (b"not a zip", "cannot be opened"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_bad_upload_does_not_stop_the_class(read, monkeypatch, upload, cause):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 5000)
    result = by_id(read({"ann.zip": upload, "bob.ipynb": "work"}))
    assert cause in result["ann"].problem
    assert (result["ann"].files, result["bob"].problem, len(result["bob"].files)) == ([], "", 1)


def test_a_refused_file_is_a_problem_only_if_it_might_count(read_zip, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 5)
    small, big = "x", "x" * 6
    result = read_zip(
        {"a_1_10_hw.ipynb": small, "a_1_11_hw.ipynb": big}
        | {"b_2_12_hw.ipynb": big, "b_2_13_hw.ipynb": small, "b_2_14_data.csv": big}
    )
    assert [bool(submission.problem) for submission in result.submissions] == [True, False]
    assert result.skipped[0][0] == "b_2_12_hw.ipynb and 1 more"


def test_no_damaged_byte_raises_anything_but_a_course_error(read_zip):
    data, outcomes = zipped({"a.ipynb": "work" * 9}), set()
    for i in range(len(data)):
        try:
            (student,) = read_zip(data[:i] + b"\xff" + data[i + 1 :]).submissions
            assert student.problem or student.files[0].path.read_text() == "work" * 9
            outcomes.add("problem" if student.problem else "read")
        except CourseError:
            outcomes.add("refused")
    assert outcomes == {"read", "problem", "refused"}


def test_other_files_cannot_crowd_out_the_notebook(read_zip):
    result = read_zip(
        {"ann.zip": zipped({f"data/{i}.txt": "" for i in range(300)} | {"z.ipynb": ""})}
    )
    (ann,) = result.submissions
    assert (ann.problem, ann.files[-1].name) == ("", "ann.zip/z.ipynb")
    assert "limit of 200 files" in result.skipped[0][1]


def test_links_and_pipes_are_never_followed(read_folder, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "hw.ipynb").write_text("secret")
    (tmp_path / "in" / "cy").mkdir(parents=True)
    (tmp_path / "in" / "ann.ipynb").symlink_to(tmp_path / "private" / "hw.ipynb")
    (tmp_path / "in" / "cy" / "work").symlink_to(tmp_path / "private")
    (tmp_path / "in" / "di").symlink_to(tmp_path / "private")
    os.mkfifo(tmp_path / "in" / "ed.ipynb")
    result = by_id(read_folder(["bob.ipynb"]))
    for student in ("ann", "cy", "di", "ed"):
        assert (result[student].files, "never followed" in result[student].problem) == ([], True)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [(archive, "MAX_ENTRIES", "more than 2 files"), (download, "MAX_TOTAL_BYTES", "in parts")],
)
def test_limits_on_the_whole_download(read, monkeypatch, tmp_path, module, limit, message):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(CourseError, match=message):
        read(["a.ipynb", "b.ipynb", "c.ipynb"])
    assert not (tmp_path / "scratch").exists()


def test_sources_that_are_not_downloads(read_zip, read_folder, tmp_path):
    with pytest.raises(CourseError, match="complete zip"):
        read_zip(zipped({"a.ipynb": "x"})[:-9])
    with pytest.raises(CourseError, match="no hand-ins"):
        read_zip(["roster.csv"])
    with pytest.raises(CourseError, match="No such file"):
        read_download(tmp_path / "nowhere", tmp_path, HW)
    with pytest.raises(CourseError, match=r"Name submissions\.zip itself"):
        read_folder({"submissions.zip": zipped({"a_1_2_x.ipynb": "", "b_3_4_x.ipynb": ""})})


@pytest.mark.parametrize(
    ("kind", "name", "expected"),
    [
        ("canvas", "doe_LATE_12_987_hw-1.ipynb", "doe_LATE_12_987_feedback.ipynb"),
        ("canvas", "top/doe_12_987_03_hw.zip/a/hw.ipynb", "doe_12_987_feedback.zip"),
        ("canvas", "doe_12_987_hw.html", "doe_12_987_feedback.html"),
        ("canvas", "doe_12_987_hw.pdf", None),
        ("canvas", "team_7_12_987_hw.ipynb", "team_n7_12_987_feedback.ipynb"),
        ("canvas", "anon_aB3xZ_987_hw.ipynb", "anon_aB3xZ_987_feedback.ipynb"),
        ("canvas", "doe_12_text.html", None),
        (
            "moodle",
            "t/J D_12_assignsubmission_file/a/hw.ipynb",
            "J D_12_assignsubmission_file/feedback.html",
        ),
        (
            "moodle",
            "J D_12_assignsubmission_file_/hw.ipynb",
            "J D_12_assignsubmission_file_/feedback.html",
        ),
        (
            "moodle",
            "J D_12_assignsubmission_file_hw.ipynb",
            "J D_12_assignsubmission_file_feedback.html",
        ),
        ("moodle", None, "Participant_12_assignsubmission_file/feedback.html"),
        ("brightspace", None, None),
        (
            "brightspace",
            "1-2 - J D - Sep 24, 2024 926 PM/hw.ipynb",
            "1-2 - J D - Sep 24, 2024 926 PM/feedback.html",
        ),
        ("blackboard", "HW_12_attempt_2016-01-30-15-30-10_hw.ipynb", "12.html"),
        ("folder", None, "12.html"),
    ],
)
def test_feedback_names(kind, name, expected):
    parcel = Parcel("12", b"page", lambda: b"notebook", "12", [name] if name else [])
    data, unplaced = feedback_zip(Kind(kind), [parcel])
    ((member, content),) = unzipped(data).items()
    assert (member, unplaced) == ((expected, []) if expected else ("12.html", ["12"]))
    if member.endswith(".zip"):
        assert unzipped(content) == {"feedback.html": b"page"}
    else:
        assert content == (b"notebook" if member.endswith(".ipynb") else b"page")


@pytest.mark.parametrize("kind", [Kind.CANVAS, Kind.MOODLE])
def test_a_page_with_no_place_has_a_name_in_which_the_lms_finds_no_id(kind):
    student = "x_12_34_assignsubmission_file"
    data, unplaced = feedback_zip(kind, [Parcel(student, b"page", bytes)])
    assert (list(unzipped(data)), unplaced) == (["x~12~34~assignsubmission~file.html"], [student])
