import subprocess
import sys
from pathlib import Path

from explainable_qe.formats.registry import all_formats

ARROWS = """
from explainable_qe.formats.document import Document, segment_row
from explainable_qe.formats.registry import Format, register
from explainable_qe.records import Segment

def read(path, options):
    lines = lambda: enumerate(path.read_text().splitlines(), 1)
    return [Document(path, "Arrows", lambda: (segment_row(Segment(*text.split(" -> "), n)) for n, text in lines()), "")]

def write(export, out):
    out.writelines(f"{each.texts[1]} <- {each.texts[0]}\\n".encode() for each in export.results)

register(Format(name="arrows", title="Arrows", suffixes=(".arrows",), description="", read=read, write=write))
"""
PROGRAM = """
import sys
from explainable_qe import formats
folder, models = sys.argv[1:]
formats.__path__.append(folder)  # as if the module lay in formats/
from explainable_qe.cli import main
from explainable_qe.formats.detection import holds_both_sides
from pathlib import Path
assert holds_both_sides(Path(folder, "in.arrows"))
assert main(["score", f"{folder}/in.arrows", "--out", f"{folder}/out.arrows", "--models", models]) == 0
main(["score", "--help"])
"""


def test_a_format_is_one_new_file(write, tmp_path, tiny_models):
    write("arrows.py", ARROWS)
    write("in.arrows", "apple -> appleo\n")
    run = subprocess.run([sys.executable, "-c", PROGRAM, tmp_path, tiny_models], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert (tmp_path / "out.arrows").read_text() == "appleo <- apple\n"
    assert "{arrows," in run.stdout
    assert "Arrows," in run.stdout


def table_row(format):
    read = "yes" if format.read else "as `-s` and `-t`" if format.read_pair else "no"
    suffixes = ", ".join(f"`{each}`" for each in format.suffixes) or "any"
    name, review = (f"`{format.name}`", "yes" if format.keeps_review else "no") if format.write else ("", "")
    return f"| {format.title} | {suffixes} | {read} | {name} | {review} | {format.description} |"


def test_the_manuals_table_is_the_registry():
    page = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    table = page.partition("\n| Format |")[2].partition("\n\n")[0].splitlines()[2:]
    expected = [table_row(format) for format in all_formats()]
    assert table == expected, "The table in docs/formats.md should have these rows:\n" + "\n".join(expected)
