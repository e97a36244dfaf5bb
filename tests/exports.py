"""Reading and writing files in tests."""

import csv
import io

import openpyxl
from hypothesis import HealthCheck, Phase, settings

from explainable_qe.annotation.marks import Scored
from explainable_qe.formats.document import Options
from explainable_qe.formats.reading import read_input
from explainable_qe.formats.registry import output_format
from explainable_qe.formats.reviews import scored_row

# Shrinking a failure would take minutes, since each example is scored and written twice.
EXAMPLES = settings(max_examples=20, suppress_health_check=list(HealthCheck), phases=[Phase.generate])


def segments(*paths, sources=None, **options):
    return list(read_input(paths, sources, Options(**options)))


def texts(*paths, **options):
    return [(each.id, each.source, each.translation) for each in segments(*paths, **options)]


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def scored(estimator, paths, reviews=(), **options):
    """The files, and their results with `reviews` on the first rows."""
    source = read_input(paths if isinstance(paths, list) else [paths], options=Options(**options))
    assessments = map(Scored.of, estimator.assess_many(source))
    results = [scored_row(row, each) for row, each in zip(source.rows(), assessments, strict=True)]
    for number, review in enumerate(reviews):
        results[number] = results[number]._replace(review=review)
    return source, results


def written(source, results, name):
    out, export = io.BytesIO(), source.export(results)
    output_format(name).export(export._replace(reviewed=export.reviewed or any(each.review for each in results)), out)
    return out.getvalue()


def export(estimator, paths, name, reviews=(), **options):
    return written(*scored(estimator, paths, reviews, **options), name)


def csv_rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
