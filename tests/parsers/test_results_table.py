import pytest

from parsers.errors import ParseError
from parsers.formats import read_contents
from parsers.rules.met import load_met

HEADER = (
    "match_length,low_pr,high_pr,low_pr_luck,high_pr_luck,"
    "winner_had_lower_pr,winner_had_better_luck\n"
)
PLAIN = HEADER + "11,5.93,12.5,-0.02,1.73,TRUE,FALSE\n" * 2
ROW = (11, 5.93, 12.5, -0.02, 1.73, True, False)


def read(text):
    results = read_contents(text.encode(), "results.csv", load_met()).results
    return [tuple(row.model_dump().values()) for row in results]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", ", ").rstrip(),
        PLAIN.upper().replace("_", " "),
        "\n".join(",".join(line.split(",")[::-1]) for line in PLAIN.splitlines()),
        "".join(f'"{n}",{line},\n' for n, line in enumerate(PLAIN.splitlines())),
        'My "best, year,,,\n,,,\n' + PLAIN.replace("\n", "\n,,,,,,\n\n"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("TRUE", "yes").replace("FALSE", "No"),
        PLAIN.replace("-0.02", "(0.02)").replace("11", "１１"),
        f"```csv\n{PLAIN}```\n".replace("-0.02", "0.02-"),
        PLAIN.replace("TRUE", "1").replace("FALSE", "0"),
        PLAIN.replace("TRUE", "WAHR").replace("FALSE", "FALSCH"),
        PLAIN.replace("11,5.93", '11.0,"5,93"').replace("-", "−"),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(text):
    assert read(text) == [ROW, ROW]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "line 1: .* no rows"),
        (PLAIN.replace("high_pr_luck", "x"), "line 1: .* no column high_pr_luck"),
        (PLAIN.replace("high_pr_luck", "low_pr"), "more than one column low_pr"),
        (PLAIN.replace(".", ","), "line 2: .* decimal commas"),
    ],
)
def test_a_table_without_a_readable_row_is_rejected_with_its_line_and_cause(text, message):
    with pytest.raises(ParseError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("5,1,2,0,0,TRUE", "winner_had_better_luck is empty"),
        ("5,1,2,NA,0,1,1", 'low_pr_luck is "NA"'),
        ("5,1,2,inf,0,1,1", "not a number"),
        ("5,1,2,1e999,0,1,1", "no match could give"),
        ("5,3,2,0,0,1,1", "low_pr must be the lower"),
        ("5.5,1,2,0,0,1,1", "not a whole number"),
        ("5,1,2,0,0,maybe,1", "write TRUE or FALSE"),
        ('5,"1,234",2,0,0,1,1', "both decimal points and decimal commas"),
        ('5,1,2,0,0,1,"1', "a quotation mark is not closed"),
    ],
)
def test_a_doubtful_row_costs_only_itself(row, cause):
    text = f"{PLAIN}{row}\n{PLAIN.removeprefix(HEADER)}"
    (error,) = read_contents(text.encode(), "results.csv", load_met()).left_out
    assert (read(text), error.line, cause in error.cause) == ([ROW] * 4, 4, True)
